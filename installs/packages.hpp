#pragma once
#include <chrono>
#include <functional>
#include <stdexcept>

#include "core/spec.hpp"
#include "installs/install.hpp"

// What the package sources share.
namespace upgate::installs {

// The package repository could not be reached.
struct Unreachable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Unpacks the spec's packages into `root`, with `state` as the package manager's private folder.
// Returns their origin and identity.
using Download =
    std::function<Manifest(const std::filesystem::path& state, const std::filesystem::path& root)>;

// A package's identity is known only once it is downloaded, so the cache remembers which install
// the spec meant. It asks again after `lifetime`, and keeps the old answer if it gets none.
[[nodiscard]] Install from_packages(const core::Spec& spec, std::chrono::hours lifetime,
                                    const Download& download, const Cache& cache,
                                    core::Progress& progress);

}  // namespace upgate::installs
