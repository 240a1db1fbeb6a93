#pragma once
#include <memory>

#include "core/versions/spec.hpp"
#include "installs/package.hpp"
#include "installs/patch.hpp"
#include "system/sandbox.hpp"

// The Arm Compute Library, which oneDNN's git: builds for AArch64 may use.
namespace upgate::installs {

struct Acl {
  core::Spec spec;
  std::string commit;  // empty for a package
  std::string key;     // covers the package's files, or the commit, patches, compiler and options
  std::vector<Patch> patches;
  std::shared_ptr<const Package> package;

  // "v24.11.1@0123abcd", or "debian:trixie@24.11+dfsg-3".
  [[nodiscard]] std::string text() const;
};

// Finds the commit that oneDNN's spec pins, or downloads the package. Throws as `resolve` does.
[[nodiscard]] Acl resolve_acl(const core::Spec& onednn, const Cache& cache,
                              util::Progress& progress);

// ACL as oneDNN's build expects it: the headers at the top, and in build/ the version and the
// libraries. Those of a package include the runtime that it needs.
struct AclTree {
  fs::path root;
  std::optional<Claim> claim;
};

// Throws BuildError.
[[nodiscard]] AclTree build_acl(const Acl& acl, const system::Confinement& confinement,
                                const Cache& cache, util::Progress& progress);

}  // namespace upgate::installs
