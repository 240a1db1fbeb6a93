#pragma once
#include "core/versions/spec.hpp"
#include "installs/cache.hpp"
#include "installs/patch.hpp"
#include "system/sandbox.hpp"

// The Arm Compute Library, which oneDNN's git: builds for AArch64 may use.
namespace upgate::installs {

struct Acl {
  core::Spec spec;
  std::string commit;
  std::string key;  // covers the commit, the patches, the compiler and the options
  std::vector<Patch> patches;
};

// Finds the commit that oneDNN's spec pins. Throws as `resolve` does.
[[nodiscard]] Acl resolve_acl(const core::Spec& onednn, const Cache& cache,
                              util::Progress& progress);

// Builds ACL in place, in source/ of the claim's folder, since oneDNN looks there for the library
// and its version. Throws BuildError.
[[nodiscard]] Claim build_acl(const Acl& acl, const system::Confinement& confinement,
                              const Cache& cache, util::Progress& progress);

}  // namespace upgate::installs
