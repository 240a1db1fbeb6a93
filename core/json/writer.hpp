#pragma once
#include <nlohmann/json.hpp>

#include "core/json/fields.hpp"

// Writes a struct as JSON from its json_fields; see core/json/fields.hpp.
namespace upgate::core::json {

using Json = nlohmann::ordered_json;

template <class Value, class Form = decltype(own_fields)>
[[nodiscard]] Json write(const Value& value, const Form& form = {});

class Writer {
 public:
  void operator()(std::string_view key, const auto& member, const auto&... form) {
    object[std::string(key)] = write(member, form...);
  }
  void nullable(std::string_view key, const auto& member) {
    object[std::string(key)] = is_set(member) ? write(member) : Json();
  }
  void if_set(std::string_view key, const auto& member, const auto&... form) {
    if (is_set(member)) object[std::string(key)] = write(member, form...);
  }
  void side(std::string_view key, const auto& sides, Which which) {
    object[std::string(key)] = sides ? write((*sides)[which]) : Json();
  }
  void derived(std::string_view key, const auto& value, const auto&... form) {
    object[std::string(key)] = write(value, form...);
  }
  void restored(const auto& /*member*/, const auto& /*value*/) {}
  void unstored(const auto&... /*members*/) {}

  Json object = Json::object();

 private:
  template <class Value>
  static bool is_set(const Value& value) {
    if constexpr (Optional<Value>) {
      return value.has_value();
    } else if constexpr (std::ranges::range<Value>) {
      return !value.empty();
    } else if constexpr (requires { value.baseline; }) {
      return is_set(value.baseline) || is_set(value.candidate);
    } else {
      return value != Value{};
    }
  }
};

template <class Value, class Form>
Json write(const Value& value, const Form& form) {
  if constexpr (Optional<Value>) {
    return value ? write(*value, form) : Json();
  } else if constexpr (List<Value>) {
    auto array = Json::array();
    for (const auto& each : value) array.push_back(write(each, form));
    return array;
  } else if constexpr (std::is_same_v<Form, AsArray>) {
    const auto& [first, second] = value;
    return Json::array({write(first), write(second)});
  } else if constexpr (NamedEnum<Value>) {
    return core::name_of(value);
  } else if constexpr (Duration<Value>) {
    return value.count();
  } else if constexpr (Text<Value> || std::is_arithmetic_v<Value>) {
    return value;
  } else {
    Writer writer;
    form(value, writer);
    return std::move(writer.object);
  }
}

}  // namespace upgate::core::json
