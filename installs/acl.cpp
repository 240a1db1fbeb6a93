#include "installs/acl.hpp"

#include <fmt/core.h>

#include "core/config/target.hpp"
#include "installs/build_step.hpp"
#include "installs/repository.hpp"
#include "installs/seal.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
namespace {

// The options of oneDNN's own CI. With multi_isa, one build serves every CPU.
Strings scons_line(const core::Spec& spec) {
  auto line = util::words(
      "scons Werror=0 debug=0 neon=1 opencl=0 embed_kernels=0 os=linux arch=armv8.2-a multi_isa=1 "
      "fixed_format_kernels=1 cppthreads=0 openmp=1 examples=0 validation_tests=0");
  line.emplace_back(spec.architecture.empty() ? "build=native" : "build=cross_compile");
  return line;
}

// An origin is the package, its version and its architecture.
std::string package_version(const std::string& origin) { return util::words(origin).at(1); }

Manifest download_acl(core::Spec suite, const fs::path& state, const fs::path& root) {
  suite.architecture = core::aarch64;
  // The newest GCC libraries all come from one place, so oneDNN's OpenMP must be there too.
  auto manifest = download_debs(suite, {"libarm-compute-dev", "libgomp1"}, state, state / "debs");
  fs::rename(state / "debs/usr/include/aarch64-linux-gnu", root);
  fs::rename(state / "debs/usr/lib/aarch64-linux-gnu", root / "build");
  // Without this file, oneDNN would take an ACL that is too old for it.
  const auto version = package_version(manifest.origin);
  system::write_file(root / "build/arm_compute_version.embed",
                     "arm_compute_version=v" + version.substr(0, version.find_first_of("+-")));
  return manifest;
}

}  // namespace

std::string Acl::text() const {
  return package ? spec.text() + "@" + package_version(package->origin)
                 : spec.name + "@" + util::short_commit(commit);
}

Acl resolve_acl(const core::Spec& onednn, const Cache& cache, util::Progress& progress) {
  Acl acl{core::parse_acl(onednn.acl)};
  acl.spec.architecture = onednn.architecture;
  if (acl.spec.source == core::Source::debian) {
    if (!onednn.acl_patches.empty())
      throw util::InputError("the ACL of {} is already built, so it takes no patch. Name a tag.",
                             acl.spec.text());
    acl.package = std::make_shared<Package>(fetch_package(
        "acl-" + acl.spec.name, std::bind_front(download_acl, acl.spec), cache, progress));
    acl.key = "acl-" + util::short_digest(digest_of(acl.package->root));
    return acl;
  }
  acl.commit = Repository(acl.spec, cache, progress).resolve();
  std::string patched;
  for (const auto& file : onednn.acl_patches)
    patched += util::sha256(acl.patches.emplace_back(read_patch(file)).text);
  system::check_sandbox();
  tool_version("scons", "scons");
  const auto compiler = onednn.architecture.empty()
                            ? tool_version("g++", "g++")
                            : tool_version(cross_compiler, "g++-aarch64-linux-gnu");
  acl.key = "acl-" + util::short_digest(acl.commit + patched + compiler +
                                        util::join(scons_line(acl.spec), " "));
  return acl;
}

AclTree build_acl(const Acl& acl, const system::Confinement& confinement, const Cache& cache,
                  util::Progress& progress) {
  if (acl.package) return {acl.package->root};
  auto claim = cache.claim(Area::ccache, acl.key, system::FileLock::Mode::exclusive, progress);
  const auto folder = claim.folder;
  if (fs::exists(folder / "built")) {
    const auto digest = system::read_file(folder / "built");
    if (!digest.empty() && digest == digest_of(folder / "source"))
      return {folder / "source", std::move(claim)};
    progress.warn(fmt::format("the cached ACL {} is damaged, and is made again", acl.spec.name));
    system::reset_folder(folder);
  }
  if (!fs::exists(folder / "source")) {
    Repository(acl.spec, cache, progress).check_out(acl.commit, folder / "source.partial");
    apply_patches(acl.patches, folder / "source.partial", folder);
    fs::rename(folder / "source.partial", folder / "source");
  }
  const auto machine = share_machine(progress);
  progress.begin("Building ACL " + acl.spec.name);
  auto line = scons_line(acl.spec);
  line.push_back(fmt::format("-j{}", system::available_cpus().allowed.size()));
  const system::Sandbox sandbox{
      .writable = {{"/acl", folder / "source"}}, .directory = "/acl", .confinement = confinement};
  run_build_step(sandbox.command(line), folder / "build.log",
                 fmt::format("its ACL, {}, does not build", acl.spec.name));
  system::write_file(folder / "built", digest_of(folder / "source"));
  return {folder / "source", std::move(claim)};
}

}  // namespace upgate::installs
