#pragma once
#include <optional>
#include <string>

#include "core/policy.hpp"

namespace upgate::cli {

// From the given file, else from upgate.toml in the working folder, else the defaults. Throws
// InputError.
[[nodiscard]] core::Policy load_policy(const std::optional<std::string>& given);

}  // namespace upgate::cli
