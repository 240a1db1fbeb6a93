#pragma once
#include <chrono>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// The log of the server and the runner.
namespace upgate::system {

enum class Level { info, warning, error };
using LogFields = std::vector<std::pair<const char*, std::variant<std::string, std::int64_t>>>;

// Writes one line of JSON, with the time, to the standard error. Safe from any thread.
void log(Level level, const std::string& event, const LogFields& fields = {});

// Such as "2026-12-27T13:20:05.120Z".
[[nodiscard]] std::string timestamp_text(std::chrono::system_clock::time_point time);

}  // namespace upgate::system
