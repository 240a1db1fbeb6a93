#pragma once
#include "installs/sources.hpp"

// Packages that are not oneDNN: ACL, and emulators.
namespace upgate::installs {

// It is not pruned while this object lives.
struct Package {
  fs::path root;
  std::string origin;  // its name and version
  Claim claim;
};

// Downloads the package once, and keeps it under `name` until the cache is pruned. `download` may
// remove what is not needed. Throws as `resolve` does.
[[nodiscard]] Package fetch_package(const std::string& name, const Download& download,
                                    const Cache& cache, util::Progress& progress);

// Each unpacks the packages and all that they need. The origin is the first package's.
Manifest download_debs(const core::Spec& suite, const Strings& packages, const fs::path& state,
                       const fs::path& root);
Manifest download_conda_package(const std::string& name, const std::string& version,
                                const fs::path& state, const fs::path& root);

}  // namespace upgate::installs
