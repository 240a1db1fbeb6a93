#pragma once
#include <nlohmann/json.hpp>

#include "core/report/report.hpp"

// What the JSON forms of reports and of searches share.
namespace upgate::core::json_values {

using Json = nlohmann::ordered_json;

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <class Value, class Convert = std::identity>
Json or_null(const std::optional<Value>& value, Convert convert = {}) {
  return value ? Json(convert(*value)) : Json();
}

template <class Value, class Convert>
Json list(const std::vector<Value>& values, Convert convert) {
  auto array = Json::array();
  for (const auto& value : values) array.push_back(convert(value));
  return array;
}

inline Json speed_json(const Speed& speed) {
  return {{"speed", or_null(speed.change, [](Change change) { return name_of(change); })},
          {"speedup", or_null(speed.speedup)},
          {"interval",
           or_null(speed.interval,
                   [](Interval interval) { return Json::array({interval.low, interval.high}); })},
          {"threshold", or_null(speed.threshold)}};
}

inline Json not_tested_json(const NotTested& gap) {
  return {{"what", gap.what}, {"reason", gap.reason}};
}

}  // namespace upgate::core::json_values
