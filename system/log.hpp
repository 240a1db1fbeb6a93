#pragma once
#include <chrono>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace upgate::system {

enum class Level { info, warning, error };
using LogFields = std::vector<std::pair<const char*, std::variant<std::string, std::int64_t>>>;

// One line of JSON on the standard error, with the time. Safe from any thread.
void log(Level level, const std::string& event, const LogFields& fields = {});

// Such as "2026-12-27T13:20:05.120Z".
[[nodiscard]] std::string timestamp_text(std::chrono::system_clock::time_point time);

}  // namespace upgate::system
