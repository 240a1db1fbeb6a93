#include "system/log.hpp"

#include <fmt/chrono.h>

#include <array>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace upgate::system {

std::string timestamp_text(std::chrono::system_clock::time_point time) {
  const auto milliseconds = time.time_since_epoch() / std::chrono::milliseconds(1);
  const auto parts = fmt::gmtime(milliseconds / 1000);
  return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", parts.tm_year + 1900,
                     parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec,
                     milliseconds % 1000);
}

void log(Level level, const std::string& event, const LogFields& fields) {
  constexpr std::array levels{"info", "warning", "error"};
  nlohmann::ordered_json line{{"time", timestamp_text(std::chrono::system_clock::now())},
                              {"level", levels.at(static_cast<std::size_t>(level))},
                              {"event", event}};
  for (const auto& field : fields)
    std::visit([&](const auto& value) { line[field.first] = value; }, field.second);
  // In one call, so that the lines of two threads never mix.
  const auto text = line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  (void)std::fputs(text.c_str(), stderr);
}

}  // namespace upgate::system
