#include "installs/sources.hpp"

#include <fmt/core.h>

#include <fstream>
#include <memory>

#include "system/cpu.hpp"
#include "system/files.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
namespace {
PendingInstall ready(Install install) {
  return [held = std::make_shared<Install>(std::move(install))] { return std::move(*held); };
}
}  // namespace

PendingInstall resolve(const core::Spec& spec, const Cache& cache, util::Progress& progress,
                       const std::optional<system::Confinement>& confinement) try {
  switch (spec.source) {
    case core::Source::pypi:
      if (!spec.is_environment()) return ready(from_pypi(spec, cache, progress));
      [[fallthrough]];
    case core::Source::env:
      throw util::InputError(
          "{} has oneDNN inside a framework, so only a command can run it, and only against "
          "another framework. Write: upgate compare BASELINE CANDIDATE -- COMMAND",
          spec.text());
    case core::Source::debian:
      return ready(from_debian(spec, cache, progress));
    case core::Source::conda:
      return ready(from_conda(spec, cache, progress));
    case core::Source::prefix:
      return ready(from_prefix(spec, cache, progress));
    case core::Source::git:
      break;
  }
  return from_git(spec, cache, progress, confinement);
} catch (const util::InputError& error) {
  throw util::VersionError(error.what());
}

Install from_packages(const core::Spec& spec, std::chrono::hours lifetime, const Download& download,
                      const Cache& cache, util::Progress& progress) {
  const auto name = util::replace_all(spec.text(), ":", "-") + "-" +
                    (spec.architecture.empty() ? system::architecture() : spec.architecture);
  const auto claim =
      cache.claim(Area::downloads, name, system::FileLock::Mode::exclusive, progress);
  const auto key_file = claim.folder / "key";

  std::string key;
  std::ifstream(key_file) >> key;
  auto known = util::is_word(key, "-") ? find_install(cache, key, progress) : std::nullopt;
  if (known && fs::file_time_type::clock::now() - fs::last_write_time(key_file) < lifetime) {
    return std::move(*known);
  }

  const system::ScratchFolder scratch(claim.folder / "scratch");
  const auto unpacked = scratch.path() / "root";
  Manifest manifest;
  try {
    const auto machine = share_machine(progress);
    progress.begin("Downloading " + spec.text());
    manifest = download(scratch.path(), unpacked);
  } catch (const std::runtime_error& error) {
    if (!known) {
      system::throw_if_disk_full(scratch.path());
      throw;
    }
    progress.warn(fmt::format("cannot check for a newer {}; using the cached {} ({})", spec.text(),
                              known->manifest.origin, util::split(error.what(), '\n').front()));
    return std::move(*known);
  }
  manifest.spec = spec.text();
  manifest.architecture = spec.architecture;
  auto install = find_or_make(
      cache, std::move(manifest),
      [&](const fs::path&, const fs::path& root) { fs::rename(unpacked, root); }, progress);
  system::write_file(key_file, install.key);
  return install;
}

}  // namespace upgate::installs
