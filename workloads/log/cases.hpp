#pragma once
#include <string_view>

#include "workloads/tally.hpp"

namespace upgate::workloads {

// Enters an execution line into the tally, as a case or as skipped. See log::parse_record for the
// columns.
Tally::Count& replay_columns(std::string_view columns, Tally& tally);

}  // namespace upgate::workloads
