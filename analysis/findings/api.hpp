#pragma once
#include <optional>

#include "core/report/report.hpp"

// Compares the C APIs of two versions.
namespace upgate::analysis {

[[nodiscard]] core::ApiChanges api_changes(const core::Sides<core::protocol::Api>& apis);

// One finding for all the changes; empty if there are none.
[[nodiscard]] std::optional<core::Finding> find_api_change(const core::ApiChanges& api);

}  // namespace upgate::analysis
