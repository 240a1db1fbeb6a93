#include "installs/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "system/environment.hpp"
#include "system/files.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
using Mode = system::FileLock::Mode;
namespace {
constexpr std::array area_names{"installs", "builds",   "downloads",    "repositories", "ccache",
                                "traces",   "searches", "environments", "reports"};

std::optional<fs::path> usual_root() {
  if (const auto chosen = system::variable("UPGATE_CACHE")) return *chosen;
  if (const auto caches = system::variable("XDG_CACHE_HOME")) return fs::path(*caches) / "upgate";
  if (const auto home = system::variable("HOME")) return fs::path(*home) / ".cache/upgate";
  return std::nullopt;
}

}  // namespace

const char* name_of(Area area) { return area_names.at(static_cast<std::size_t>(area)); }

Cache::Cache(const fs::path& root) : root_(fs::absolute(root).lexically_normal()) {
  std::error_code error;
  fs::create_directories(root_ / "locks", error);
  if (!error && access((root_ / "locks").c_str(), W_OK) != 0) {
    error.assign(errno, std::generic_category());
  }
  if (error)
    throw util::InputError(
        "cannot write to the cache {}: {}.\nSet UPGATE_CACHE to a folder of your own.",
        root_.string(), error.message());
}

fs::path Cache::default_root() {
  if (const auto root = usual_root()) return *root;
  throw util::InputError("there is no place for the cache: set UPGATE_CACHE or HOME.");
}

fs::path Cache::locks(Area area) const { return root_ / "locks" / name_of(area); }

Claim Cache::claim(Area area, const std::string& name, Mode mode, util::Progress& progress) const {
  fs::create_directories(locks(area));
  fs::create_directories(root_ / name_of(area));
  const auto file = locks(area) / name;
  auto lock = system::FileLock::acquire(file, mode, [&] {
    progress.begin(fmt::format("Waiting for another upgate, which is working on {}", name));
  });
  utimensat(AT_FDCWD, file.c_str(), nullptr, 0);
  return {root_ / name_of(area) / name, std::move(lock)};
}

// Lists the lock files, so that only what upgate made is ever listed or removed, even if the
// cache's folder holds other things.
std::vector<Item> Cache::items() const {
  std::vector<Item> items;
  for (std::size_t index = 0; index < area_names.size(); ++index) {
    const auto area = static_cast<Area>(index);
    for (const auto& lock : system::list_folder(locks(area))) {
      std::error_code gone;
      Item item{area, lock.filename(), root_ / name_of(area) / lock.filename(),
                fs::last_write_time(lock, gone)};
      if (!gone && fs::exists(item.folder)) items.push_back(std::move(item));
    }
  }
  return items;
}

bool Cache::remove(const Item& item) const {
  const auto file = locks(item.area) / item.name;
  const auto lock = system::FileLock::try_acquire(file, Mode::exclusive);
  if (!lock) return false;
  // Renamed first, so that a kill halfway leaves nothing that looks whole.
  const auto trash = root_ / "locks/removing";
  const auto one_at_a_time = system::FileLock::acquire(root_ / "locks/remover", Mode::exclusive);
  fs::remove_all(trash);
  if (fs::exists(item.folder)) fs::rename(item.folder, trash);
  fs::remove_all(trash);
  fs::remove(file);
  return true;
}

std::string with_remedy(const std::exception& error) {
  std::string message = error.what();
  const auto* failure = dynamic_cast<const std::system_error*>(&error);
  const int code = failure != nullptr ? failure->code().value() : 0;
  const auto root = usual_root();
  const bool is_in_cache =
      root &&
      util::contains(message, (fs::absolute(*root) / "").lexically_normal().parent_path().string());
  if (code == ENOSPC || code == EDQUOT) {
    return message + ".\nFree some space there, and run this again." +
           (is_in_cache
                ? " 'upgate installs prune --all' empties the cache, and UPGATE_CACHE moves it."
                : "");
  }
  if (is_in_cache && (code == EACCES || code == EPERM || code == EROFS))
    return message +
           ".\nMake all of the cache writable, or set UPGATE_CACHE to a folder of your own.";
  return message;
}

system::FileLock share_machine(util::Progress& progress) {
  return system::lock_machine(
      Mode::shared, [&] { progress.begin("Waiting for another upgate's timing to end"); });
}

system::FileLock take_machine(util::Progress& progress) {
  return system::lock_machine(Mode::exclusive, [&] {
    progress.begin("Waiting for another upgate's build or timing to end");
  });
}

}  // namespace upgate::installs
