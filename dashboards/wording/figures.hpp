#pragma once
#include <cstdint>
#include <string>

#include "util/time.hpp"

// Times, sizes and shares as every output writes them.
namespace upgate::dashboards {

// Three digits in a fitting unit: "1.23 ms".
[[nodiscard]] std::string time_text(util::Nanoseconds time);
// The same with its sign: "+1.23 ms".
[[nodiscard]] std::string added_text(util::Nanoseconds added);
// "45 s", "3 min 20 s", "2 h 5 min", "4 d".
[[nodiscard]] std::string span_text(util::Seconds span);
[[nodiscard]] std::string size_text(std::uintmax_t bytes);
// "2.5 %" for 0.025.
[[nodiscard]] std::string share_text(double share);

// Rounds up to two significant digits, and to whole seconds.
[[nodiscard]] util::Seconds rounded_up(util::Seconds budget);
// "--budget 90", rounded up.
[[nodiscard]] std::string budget_text(util::Seconds budget);

}  // namespace upgate::dashboards
