#pragma once
#include <simdjson.h>

#include "core/json/fields.hpp"
#include "util/error.hpp"

// Reads a struct from JSON by its json_fields; see core/json/fields.hpp. A page reads a report for
// every request, hence simdjson. Throws simdjson_error, or InputError for an unknown enumerator.
namespace upgate::core::json {

template <class Value, class Form = decltype(own_fields)>
void read(simdjson::dom::element from, Value& value, const Form& form = {});

class Reader {
 public:
  explicit Reader(simdjson::dom::element from) : object_(from.get_object().value()) {}

  [[nodiscard]] bool has(std::string_view key) const {
    return object_[key].error() == simdjson::SUCCESS;
  }

  void operator()(std::string_view key, auto& member, const auto&... form) const {
    if (simdjson::dom::element found; object_[key].get(found) == simdjson::SUCCESS)
      read(found, member, form...);
  }
  void nullable(std::string_view key, auto& member) const { (*this)(key, member); }
  void if_set(std::string_view key, auto& member, const auto&... form) const {
    (*this)(key, member, form...);
  }
  template <class Value>
  void side(std::string_view key, std::optional<Sides<Value>>& sides, Which which) const {
    std::optional<Value> value;
    (*this)(key, value);
    if (value) (sides ? *sides : sides.emplace())[which] = *value;
  }
  void derived(std::string_view /*key*/, const auto&... /*value*/) const {}
  void restored(auto& member, const auto& value) const { member = value; }
  void unstored(const auto&... /*members*/) const {}

 private:
  simdjson::dom::object object_;
};

template <class Value, class Form>
void read(simdjson::dom::element from, Value& value, const Form& form) {
  if (from.is_null()) return;
  if constexpr (Optional<Value>) {
    value = typename Value::value_type{};
    read(from, *value, form);
  } else if constexpr (List<Value>) {
    const auto array = from.get_array().value();
    value.reserve(array.size());
    for (const auto each : array) read(each, value.emplace_back(), form);
  } else if constexpr (std::is_same_v<Form, AsArray>) {
    auto& [first, second] = value;
    read(from.at(0).value(), first);
    read(from.at(1).value(), second);
  } else if constexpr (NamedEnum<Value>) {
    const auto name = from.get_string().value();
    const auto found = from_name<Value>(name);
    if (!found) throw util::InputError("the report has the unknown word '{}'", name.substr(0, 40));
    value = *found;
  } else if constexpr (Duration<Value>) {
    value = Value(from.get_double().value());
  } else if constexpr (Text<Value>) {
    value = from.get_string().value();
  } else if constexpr (std::is_same_v<Value, bool> || std::is_floating_point_v<Value>) {
    value = from.get<Value>().value();
  } else if constexpr (std::is_integral_v<Value>) {
    value = static_cast<Value>(from.get_int64().value());
  } else {
    Reader reader(from);
    form(value, reader);
  }
}

}  // namespace upgate::core::json
