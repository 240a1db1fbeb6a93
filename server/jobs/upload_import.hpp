#pragma once
#include "core/workload.hpp"
#include "util/aliases.hpp"

namespace upgate::server {

// Imports an uploaded file in the sandbox, with `scratch` as a folder of its own and `data` hidden.
// `dims` is as for --dim. Throws HttpError and InputError.
[[nodiscard]] core::Workload import_workload(const std::string& bytes, const std::string& dims,
                                             const fs::path& data, const fs::path& scratch);

}  // namespace upgate::server
