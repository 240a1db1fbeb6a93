#pragma once
#include <filesystem>

#include "core/workload.hpp"

namespace upgate::server {

// Imports an uploaded file in the sandbox, with `scratch` as a folder of its own and `data` hidden.
// `dims` is as for --dim. Throws HttpError and InputError.
[[nodiscard]] core::Workload import_workload(const std::string& bytes, const std::string& dims,
                                             const std::filesystem::path& data,
                                             const std::filesystem::path& scratch);

}  // namespace upgate::server
