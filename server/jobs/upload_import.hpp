#pragma once
#include <filesystem>

#include "core/workload.hpp"

namespace upgate::server {

// Reads a file that somebody sent, in a `scratch` folder of its own and with `data` hidden. `dims`
// is as for --dim. Throws HttpError and InputError.
[[nodiscard]] core::Workload import_workload(const std::string& bytes, const std::string& dims,
                                             const std::filesystem::path& data,
                                             const std::filesystem::path& scratch);

}  // namespace upgate::server
