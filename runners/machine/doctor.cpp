#include "runners/machine/doctor.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <functional>

#include "installs/pip.hpp"
#include "installs/sources.hpp"
#include "runners/worker/toolchain.hpp"
#include "system/files.hpp"
#include "system/run.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

std::string version_line(const std::string& program) {
  return util::split(system::run_checked({{program, "--version"}}), '\n').front();
}

// A comparison that was once run under sudo leaves folders that only root can write to.
void check_folders(const fs::path& root) {
  for (const auto& parent : {root, root / "locks", root / "ccache"}) {
    for (const auto& folder : system::list_folder(parent)) {
      if (!fs::is_directory(folder) || access(folder.c_str(), W_OK) == 0) continue;
      throw util::Error(
          "cannot write to {}.\nMake it yours with chown -R, or set UPGATE_CACHE to a "
          "folder of your own.",
          folder.string());
    }
  }
}

std::string try_cache() {
  const installs::Cache cache(installs::Cache::default_root());
  check_folders(cache.root());
  system::throw_if_disk_full(cache.root());
  std::size_t whole = 0;
  std::string damaged;
  for (const auto& item : cache.items()) {
    if (item.area != installs::Area::installs) continue;
    if (installs::is_damaged(item))
      damaged +=
          fmt::format("\n{} is damaged, and will be made again when it is needed.", item.name);
    else
      ++whole;
  }
  return fmt::format("{}, with {} and {:.1f} GB free{}", cache.root().string(),
                     util::counted(whole, "install"),
                     static_cast<double>(fs::space(cache.root()).available) / 1e9, damaged);
}

std::string try_lock() {
  try {
    const bool is_free =
        system::FileLock::try_acquire(system::machine_lock_file(), system::FileLock::Mode::shared)
            .has_value();
    return system::machine_lock_file().string() + (is_free ? "" : "; a timing holds it now");
  } catch (const std::system_error& error) {
    throw util::Error("{}.\nSet UPGATE_LOCK to a file that all users of this machine can read.",
                      error.what());
  }
}

std::string try_toolchain(const std::string& target, const fs::path& parent) {
  const auto toolchain = toolchain_for(core::find_target(target, {}));
  const system::ScratchFolder folder(parent / ("upgate-trial-" + util::random_secret()));
  check_toolchain(toolchain, folder.path());
  return version_line(toolchain.is_emulated() ? toolchain.emulator.front() : toolchain.compiler);
}

std::string try_sandbox() {
  system::check_sandbox();
  return version_line(system::find_debian_tool("bwrap", "bubblewrap"));
}

std::string try_git_builds() {
  const auto git = version_line(system::find_debian_tool("git", "git"));
  installs::check_build_tools();
  return git + ", CMake, Ninja and ccache";
}

}  // namespace

std::vector<Diagnosis> diagnose() {
  std::vector<Diagnosis> found;
  const auto attempt = [&](const char* name, const char* needed_for,
                           const std::function<std::string()>& trial) {
    try {
      found.push_back({name, needed_for, true, trial()});
    } catch (const std::runtime_error& error) {
      found.push_back({name, needed_for, false, installs::with_remedy(error)});
    }
    return found.back().works;
  };
  // Workers are compiled and run in the cache, so that is the place to try.
  const auto place =
      attempt("cache", "", try_cache) ? installs::Cache::default_root() : fs::temp_directory_path();
  attempt("lock", "", try_lock);
  attempt("compiler", "", [&] { return try_toolchain("native", fs::absolute(place)); });
  attempt("sandbox", "git: specs, --sandbox and the service", try_sandbox);
  attempt("emulator", "--target aarch64 on x86-64",
          [&] { return try_toolchain("aarch64:neoverse-n1", fs::absolute(place)); });
  attempt("apt", "debian: specs", installs::check_apt);
  attempt("git", "git: specs", try_git_builds);
  attempt("micromamba", "conda: specs", installs::find_micromamba);
  attempt("python", "pypi: specs", installs::check_python);
  return found;
}

}  // namespace upgate::runners
