#pragma once
#include <optional>
#include <string_view>

#include "util/time.hpp"

// The time that ends a log's line, as oneDNN prints it in any locale or as people retype it.
namespace upgate::workloads::log {

// The time that the text starts with, if any. Other programs' output may follow the number.
[[nodiscard]] std::optional<util::Milliseconds> time_at(std::string_view text);

// The time at the end of a line whose columns cannot be counted.
[[nodiscard]] std::optional<util::Milliseconds> last_time(std::string_view line);

}  // namespace upgate::workloads::log
