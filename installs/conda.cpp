#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/config/target.hpp"
#include "installs/build_step.hpp"
#include "installs/package.hpp"
#include "system/environment.hpp"
#include "system/files.hpp"
#include "system/run.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
using nlohmann::json;
namespace {

// A version is published once, and only now and then rebuilt.
constexpr std::chrono::hours version_lifetime{30 * 24};

system::Output micromamba(const core::Spec& spec, const fs::path& state, Strings arguments) {
  arguments.insert(arguments.begin(), find_micromamba());
  util::append(arguments, {"--override-channels", "--channel", "conda-forge"});
  system::Invocation command{.arguments = arguments,
                             .environment = {{"HOME", state},
                                             {"MAMBA_ROOT_PREFIX", state / "mamba"},
                                             {"CONDA_PKGS_DIRS", state / "mamba/pkgs"}}};
  if (spec.architecture == core::aarch64) command.environment["CONDA_SUBDIR"] = "linux-aarch64";
  return system::run(command);
}

// micromamba gets a home of its own, to keep our folders out of the user's list of environments.
// These links keep the user's proxy and mirror settings.
void link_user_settings(const fs::path& state) {
  const fs::path home = system::variable("HOME").value_or("/");
  for (const auto* settings : {".condarc", ".mambarc"}) {
    if (fs::exists(home / settings)) fs::create_symlink(home / settings, state / settings);
  }
}

// The start of a package's build string.
std::string build_of(const core::Spec& spec) {
  return spec.threading.empty() ? "omp" : spec.threading;
}

// Each as it would follow "conda:".
std::set<std::string> published_versions(const core::Spec& spec, const fs::path& state) {
  std::set<std::string> versions;
  const auto found =
      json::parse(micromamba(spec, state, {"search", "--json", "onednn"}).out, nullptr, false);
  if (!found.is_object()) return versions;
  for (const auto& package : found.value("/result/pkgs"_json_pointer, json::array())) {
    const auto build = util::split(package.value("build", ""), '_').front();
    if (util::is_listed(build, "omp tbb threadpool"))
      versions.insert(package.value("version", "") + (build == "omp" ? "" : "=" + build));
  }
  return versions;
}

Manifest manifest_of(const fs::path& root, const std::string& package) {
  Manifest manifest;
  for (const auto& file : system::list_folder(root / "conda-meta")) {
    if (file.extension() != ".json") continue;
    const auto name = file.stem().string();
    manifest.identity[name] = json::parse(system::read_file(file)).value("sha256", "");
    if (name.starts_with(package + "-")) manifest.origin = name;
  }
  return manifest;
}

[[noreturn]] void fail_download(const std::string& what, const system::Output& output) {
  throw util::Error("cannot download {}: {}\nCheck the network and micromamba's proxy settings.",
                    what, first_error(output.out + output.err));
}

Manifest download_conda(const core::Spec& spec, const fs::path& state, const fs::path& root) {
  link_user_settings(state);
  const auto created = micromamba(spec, state,
                                  {"create", "--yes", "--quiet", "--prefix", root,
                                   fmt::format("onednn=={}={}*", spec.name, build_of(spec))});
  if (!created.exit.ok()) {
    const auto versions = published_versions(spec, state);
    const auto wanted = util::join_filled({spec.name, spec.threading}, "=");
    if (!versions.empty() && !versions.contains(wanted))
      throw util::InputError("conda-forge has no oneDNN {}. It has: {}.", wanted,
                             fmt::join(versions, ", "));
    fail_download(spec.text(), created);
  }
  return manifest_of(root, "onednn");
}

}  // namespace

Manifest download_conda_package(const std::string& name, const std::string& version,
                                const fs::path& state, const fs::path& root) {
  (void)system::find_tool("micromamba", "Install it.");
  link_user_settings(state);
  const auto created =
      micromamba({}, state, {"create", "--yes", "--quiet", "--prefix", root, name + "=" + version});
  if (!created.exit.ok()) fail_download(name, created);
  return manifest_of(root, name);
}

std::string find_micromamba() {
  return system::find_tool(
      "micromamba", "conda: specs need it. Install micromamba, or use debian:, git: or prefix:.");
}

Install from_conda(const core::Spec& spec, const Cache& cache, util::Progress& progress) {
  return from_packages(spec, version_lifetime, std::bind_front(download_conda, spec), cache,
                       progress);
}

}  // namespace upgate::installs
