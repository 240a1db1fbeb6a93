#pragma once
#include <chrono>
#include <functional>

#include "core/versions/spec.hpp"
#include "installs/install.hpp"
#include "system/sandbox.hpp"

// Turns a spec of any source into an install.
namespace upgate::installs {

// Gives the install, from the cache or by building it. Call it once. Throws BuildError.
using PendingInstall = std::function<Install()>;

// Does everything but build: fetches packages, resolves refs, reads patches. So a mistake in one
// spec is found before the other takes half an hour to build. Throws VersionError if the spec names
// nothing, and std::runtime_error if a tool or the network fails. The cache and the progress must
// outlive the result.
[[nodiscard]] PendingInstall resolve(const core::Spec& spec, const Cache& cache,
                                     util::Progress& progress,
                                     const std::optional<system::Confinement>& confinement = {});

// Each throws std::runtime_error, with the remedy, if this machine lacks what its source needs.
// The first two return their program's path.
std::string check_apt();
std::string find_micromamba();
void check_build_tools();

// Unpacks the spec's packages into `root`, with `state` as the package manager's private folder.
// Returns their origin and identity.
using Download = std::function<Manifest(const fs::path& state, const fs::path& root)>;

// A package's identity is known only once it is downloaded, so the cache remembers which install
// the spec meant. After `lifetime` it downloads again, and keeps the old install if that fails.
[[nodiscard]] Install from_packages(const core::Spec& spec, std::chrono::hours lifetime,
                                    const Download& download, const Cache& cache,
                                    util::Progress& progress);

// One file for each source.
[[nodiscard]] Install from_debian(const core::Spec&, const Cache&, util::Progress&);
[[nodiscard]] Install from_conda(const core::Spec&, const Cache&, util::Progress&);
[[nodiscard]] Install from_pypi(const core::Spec&, const Cache&, util::Progress&);
[[nodiscard]] Install from_prefix(const core::Spec&, const Cache&, util::Progress&);
[[nodiscard]] PendingInstall from_git(const core::Spec&, const Cache&, util::Progress&,
                                      const std::optional<system::Confinement>& = {});

}  // namespace upgate::installs
