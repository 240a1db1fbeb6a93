#pragma once
#include <string>

#include "util/aliases.hpp"

// Installs wheels with pip, under the user's own settings for it.
namespace upgate::installs {

// The path and version of the python3 on PATH. Throws std::runtime_error if it cannot make a
// virtual environment.
std::string check_python();

void make_virtual_environment(const fs::path& folder);

// Installs into the environment or, if one is given, into `prefix`. Takes only wheels, so no
// package's code runs. Throws InputError if a requirement does not exist or cannot be met, and
// std::runtime_error if the network or the disk fails.
void pip_install(const fs::path& environment, const Strings& requirements,
                 const fs::path& prefix = {});

// The Python packages below the folder, sorted, as NAME==VERSION.
[[nodiscard]] Strings packages_in(const fs::path& root);
// The folder of each one's metadata.
[[nodiscard]] std::vector<fs::path> package_records(const fs::path& root);
[[nodiscard]] std::string package_of(const fs::path& record);

}  // namespace upgate::installs
