#include "system/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <nlohmann/json.hpp>

namespace upgate::system {

void log(Level level, const std::string& event, const LogFields& fields) {
  static auto logger = [] {
    spdlog::logger made("upgate", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)",
                     spdlog::pattern_time_type::utc);
    return made;
  }();
  nlohmann::ordered_json line{{"event", event}};
  for (const auto& field : fields)
    std::visit([&](const auto& value) { line[field.first] = value; }, field.second);
  const auto text = line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  constexpr std::array levels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  logger.log(levels.at(static_cast<std::size_t>(level)), spdlog::string_view_t(text.substr(1)));
}

}  // namespace upgate::system
