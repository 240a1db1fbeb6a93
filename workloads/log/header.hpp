#pragma once
#include <optional>
#include <string>
#include <string_view>

// The "info" lines with which a verbose log starts.
namespace upgate::workloads::log {

// Each takes what follows "info,", and gives nothing if the line is about something else. Names are
// those of a report.
[[nodiscard]] std::string version_in(std::string_view text);
[[nodiscard]] std::string threading_in(std::string_view text);
[[nodiscard]] std::string isa_in(std::string_view text);
[[nodiscard]] std::optional<int> threads_in(std::string_view text);

}  // namespace upgate::workloads::log
