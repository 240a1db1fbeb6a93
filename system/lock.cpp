#include "system/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <system_error>

#include "system/environment.hpp"

namespace upgate::system {
namespace {

// An existing file is opened read-only and without O_CREAT, so that another user's lock opens too.
Descriptor open_lock(const fs::path& file) {
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW;
  constexpr mode_t readable_by_all = 0644;
  int number = open(file.c_str(), flags | O_CREAT | O_EXCL, readable_by_all);
  if (number >= 0) {
    fchmod(number, readable_by_all);
  } else if (errno == EEXIST) {
    number = open(file.c_str(), flags);
    if (number < 0 && errno == ENOENT) return open_lock(file);
  }
  return {number, "open the lock " + file.string()};
}

bool is_still_named(const Descriptor& opened, const fs::path& file) {
  struct stat held{};
  struct stat named{};
  return fstat(opened.number(), &held) == 0 && stat(file.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

}  // namespace

std::optional<FileLock> FileLock::try_acquire(const fs::path& file, Mode mode) {
  auto opened = open_lock(file);
  if (flock(opened.number(), (mode == Mode::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return std::nullopt;
    throw std::system_error(errno, std::generic_category(), "cannot lock " + file.string());
  }
  if (!is_still_named(opened, file)) return std::nullopt;
  return FileLock(std::move(opened));
}

FileLock FileLock::acquire(const fs::path& file, Mode mode, const std::function<void()>& on_wait) {
  for (bool first = true;; first = false) {
    if (auto lock = try_acquire(file, mode)) return std::move(*lock);
    if (first && on_wait) on_wait();
    sleep_for(std::chrono::milliseconds(100));
  }
}

fs::path machine_lock_file() { return variable("UPGATE_LOCK").value_or("/tmp/upgate.lock"); }

FileLock lock_machine(FileLock::Mode mode, const std::function<void()>& on_wait) {
  return FileLock::acquire(machine_lock_file(), mode, on_wait);
}

}  // namespace upgate::system
