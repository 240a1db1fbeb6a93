#include <fmt/core.h>

#include "core/config/target.hpp"
#include "installs/package.hpp"
#include "system/environment.hpp"
#include "system/files.hpp"
#include "system/run.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
namespace {

constexpr auto keyring = "/usr/share/keyrings/debian-archive-keyring.gpg";
// For a host such as Ubuntu, whose own sources have none. Packages are signed, so HTTP will do.
constexpr auto usual_mirror = "http://deb.debian.org/debian";
constexpr auto onednn_package = "libdnnl-dev";
constexpr auto suites = "bullseye, bookworm, trixie or sid";
constexpr std::chrono::hours suite_lifetime{24};

// The host's proxy settings hold for us too; its hooks, its choice of release and its way of
// installing must not.
constexpr auto private_settings = R"(
#clear APT::Update;
#clear APT::Install;
#clear APT::Get;
#clear APT::Default-Release;
#clear APT::Architectures;
#clear AptCli::Hooks;
APT::Install-Recommends "false";
APT::Install-Suggests "false";
Acquire::AllowInsecureRepositories "false";
Acquire::Retries "1";
Debug::NoLocking "true";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Cache::srcpkgcache "";
)";

std::string find_apt() {
  return system::find_tool(
      "apt-get", "debian: specs need a system with apt. Elsewhere, use conda:, git: or prefix:.");
}

void check_keyring() {
  if (fs::exists(keyring)) return;
  throw std::runtime_error(
      "Debian's signing keys are missing. Install them with: apt-get install "
      "debian-archive-keyring");
}

std::string host_mirror() {
  if (const auto chosen = system::variable("UPGATE_DEBIAN_MIRROR")) return *chosen;
  const auto first = [](Strings query, std::string_view ending) -> std::string {
    query.insert(query.begin(), {find_apt(), "indextargets", "--format", "$(REPO_URI)"});
    for (const auto& uri : util::split(system::run({query}).out, '\n')) {
      if (uri.ends_with(ending) && !uri.starts_with("cdrom:")) return uri;
    }
    return {};
  };
  // Labels are known only after 'apt-get update', and container images ship without its lists.
  auto mirror = first({"Label: Debian"}, "");
  if (mirror.empty()) mirror = first({"--no-release-info", "Component: main"}, "/debian/");
  return mirror.empty() ? usual_mirror : mirror;
}

system::Invocation private_apt(const fs::path& state, const std::string& suite) {
  check_keyring();
  for (const auto* folder : {"lists/partial", "cache/archives/partial", "none"}) {
    fs::create_directories(state / folder);
  }
  system::write_file(state / "status", "");
  system::write_file(state / "apt.conf", private_settings);
  system::write_file(state / "sources.list",
                     fmt::format("deb [signed-by={} target=Packages] {} {} main\n", keyring,
                                 util::replace_all(host_mirror(), " ", "%20"), suite));

  system::Invocation apt{.arguments = {find_apt(), "-q", "-c", state / "apt.conf"},
                         .environment = {{"LC_ALL", "C"}}};
  for (const auto& [setting, file] : {std::pair{"Etc::sourcelist", "sources.list"},
                                      {"Etc::sourceparts", "none"},
                                      {"Etc::preferences", "status"},
                                      {"Etc::preferencesparts", "none"},
                                      {"State::lists", "lists"},
                                      {"State::status", "status"},
                                      {"State::extended_states", "extended_states"},
                                      {"Log", "none"},
                                      {"Cache", "cache"},
                                      {"Cache::archives", "cache/archives"}}) {
    util::append(apt.arguments,
                 {"-o", fmt::format("Dir::{}={}", setting, (state / file).string())});
  }
  return apt;
}

const char* remedy_for(const std::string& errors) {
  // apt also calls a repository "not signed" if a proxy refuses it, or answers in its place.
  if (util::contains(errors, "NO_PUBKEY") ||
      (util::contains(errors, "not signed") && !util::contains(errors, "Failed to fetch"))) {
    return "Its signature could not be checked: update debian-archive-keyring.";
  }
  if (util::contains(errors, "is expired") || util::contains(errors, "not valid yet")) {
    return "Check the clock, or set UPGATE_DEBIAN_MIRROR to a current mirror. If the mirror is a "
           "snapshot that you trust, set Acquire::Check-Valid-Until to false in apt's "
           "configuration.";
  }
  return "Check the network and apt's proxy settings, or set UPGATE_DEBIAN_MIRROR to another "
         "mirror.";
}

void run_apt(system::Invocation apt, const Strings& action, const core::Spec& spec,
             const std::string& package) {
  util::append(apt.arguments, action);
  const auto output = system::run(apt);
  if (output.exit.ok()) return;

  const auto& err = output.err;
  if (util::contains(err, "does not have a Release file") ||
      util::contains(err, "Unable to locate package")) {
    const bool is_onednn = package == onednn_package;
    throw util::InputError(
        "the Debian mirror has no {} for the suite '{}'. Use {}.\nFor a suite that "
        "has moved to Debian's archive, set UPGATE_DEBIAN_MIRROR to that.",
        is_onednn ? "oneDNN" : package, spec.name, is_onednn ? suites : "trixie or sid");
  }
  const auto error = err.substr(util::contains(err, "E: ") ? err.find("E: ") : 0);
  throw util::Error("cannot download {}: {}\n{}", spec.text(), util::split(error, '\n').front(),
                    remedy_for(err));
}

}  // namespace

// With an empty package status, apt fetches a library's whole runtime along with it.
Manifest download_debs(const core::Spec& suite, const Strings& packages, const fs::path& state,
                       const fs::path& root) {
  auto apt = private_apt(state, suite.name);
  if (suite.architecture == core::aarch64) {
    util::append(apt.arguments,
                 {"-o", "APT::Architecture=arm64", "-o", "APT::Architectures::=arm64"});
  }
  const auto dpkg_deb = system::find_debian_tool("dpkg-deb", "dpkg");
  run_apt(apt, {"update", "--error-on=any"}, suite, packages.front());
  Strings install{"install", "--yes", "--download-only"};
  util::append(install, packages);
  run_apt(apt, install, suite, packages.front());

  Manifest manifest;
  for (const auto& package : system::list_folder(state / "cache/archives")) {
    if (package.extension() != ".deb") continue;
    system::run_checked({{dpkg_deb, "--extract", package, root}});
    const auto name = package.stem().string();
    manifest.identity[name] = util::sha256_of_file(package);
    if (name.starts_with(packages.front() + "_"))
      manifest.origin = util::replace_all(name, "_", " ");
  }
  return manifest;
}

std::string check_apt() {
  auto apt = find_apt();
  check_keyring();
  return apt;
}

Install from_debian(const core::Spec& spec, const Cache& cache, util::Progress& progress) {
  return from_packages(spec, suite_lifetime,
                       std::bind_front(download_debs, spec, Strings{onednn_package}), cache,
                       progress);
}

}  // namespace upgate::installs
