#pragma once
#include <chrono>
#include <functional>

#include "core/versions/spec.hpp"
#include "installs/install.hpp"

// What the package sources share.
namespace upgate::installs {

// Unpacks the spec's packages into `root`, with `state` as the package manager's private folder.
// Returns their origin and identity.
using Download =
    std::function<Manifest(const std::filesystem::path& state, const std::filesystem::path& root)>;

// A package's identity is known only once it is downloaded, so the cache remembers which install
// the spec meant. After `lifetime` it downloads again, and keeps the old install if that fails.
[[nodiscard]] Install from_packages(const core::Spec& spec, std::chrono::hours lifetime,
                                    const Download& download, const Cache& cache,
                                    util::Progress& progress);

}  // namespace upgate::installs
