#pragma once
#include <map>
#include <string>
#include <vector>

#include "workloads/log/record.hpp"

// A record's sizes, from any era's notation to benchdnn's. Everything here throws Unreplayable.
namespace upgate::workloads::log {

inline constexpr auto lacks_sizes = "the log does not give all its sizes";

// "mb2ic3ih5" → {mb: 2, ic: 3, ih: 5}, and back.
[[nodiscard]] std::map<std::string, std::string> sizes_of(const std::string& problem);
[[nodiscard]] std::string problem_of(const std::map<std::string, std::string>& sizes);

// Such as "2x3x5".
[[nodiscard]] std::string dims_of(const Record& record);
// Such as "ic3ih5mb2".
[[nodiscard]] std::string descriptor_of(const Record& record);
[[nodiscard]] std::string resampling_descriptor(const Record& record);
// Before 2.3, the destination's shape follows after a space.
[[nodiscard]] std::vector<std::string> shapes_of(const Record& record);

}  // namespace upgate::workloads::log
