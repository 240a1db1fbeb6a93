// Intel's own builds of the library, which come as wheels.
#include "installs/pip.hpp"
#include "installs/sources.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
namespace {

constexpr std::chrono::hours wheel_lifetime{30 * 24};

// A wheel holds no links, so each name of a library is a copy. The proof of what was loaded needs
// one file.
void link_copies(const fs::path& folder) {
  std::map<std::string, fs::path> originals;
  const auto files = system::list_folder(folder);
  for (const auto& file : std::views::reverse(files)) {
    if (!fs::is_regular_file(file) || !util::contains(file.filename().string(), ".so")) continue;
    const auto [original, is_new] = originals.emplace(util::sha256_of_file(file), file);
    if (is_new) continue;
    fs::remove(file);
    fs::create_symlink(original->second.filename(), file);
  }
}

Manifest download_wheels(const core::Spec& spec, const fs::path& state, const fs::path& root) {
  const auto headers = "onednn-devel" + spec.name.substr(std::string_view("onednn").size());
  make_virtual_environment(state / "pip");
  pip_install(state / "pip", {spec.name, headers}, root);
  if (!fs::exists(root / "include/dnnl.h"))
    throw util::InputError("cannot use {}: Intel published {} without headers. Name a later one.",
                           spec.text(), headers);
  Manifest manifest{.origin = "Intel's " + spec.name};
  for (const auto& record : package_records(root))
    manifest.identity[package_of(record)] = util::sha256_of_file(record / "METADATA");
  link_copies(root / "lib");
  return manifest;
}

}  // namespace

Install from_pypi(const core::Spec& spec, const Cache& cache, util::Progress& progress) {
  if (!spec.architecture.empty() && spec.architecture != system::architecture())
    throw util::InputError("{} is only for x86-64. For AArch64, use debian: or git:.", spec.text());
  return from_packages(spec, wheel_lifetime, std::bind_front(download_wheels, spec), cache,
                       progress);
}

}  // namespace upgate::installs
