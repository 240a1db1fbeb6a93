#include "core/protocol/request_body.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace upgate::core {
namespace {

constexpr int deepest_message = 4, most_values = 10'000;

nlohmann::json parse_message(std::string_view text) {
  const auto limit = [values = 0](int depth, auto /*event*/, auto& /*value*/) mutable {
    if (depth > deepest_message)
      throw util::InputError("the body is nested over {} deep.", deepest_message);
    if (++values > most_values) throw util::InputError("the body has over {} values.", most_values);
    return true;
  };
  try {
    return nlohmann::json::parse(util::trim(text).empty() ? "{}" : text, limit);
  } catch (const nlohmann::json::exception& error) {
    const std::string cause = error.what();
    throw util::InputError("the body is not JSON in UTF-8: {}.",
                           cause.substr(cause.find("] ") + 2, 200));
  }
}

std::string text_in(const std::string& name, const nlohmann::json& value) {
  if (!value.is_string())
    throw FieldError(name, fmt::format("expected a string, and got {}.", value.type_name()));
  const auto& text = value.get_ref<const std::string&>();
  if (text.size() > RequestBody::longest_text || util::contains(text, std::string_view("\0", 1)))
    throw FieldError(name, fmt::format("a string has at most {} bytes, and none of them is 0.",
                                       RequestBody::longest_text));
  return util::trim(text);
}

}  // namespace

RequestBody::RequestBody(std::string_view text, const Strings& known)
    : object_(std::make_shared<nlohmann::json>(parse_message(text))) {
  if (!object_->is_object()) throw util::InputError("the body must be a JSON object.");
  for (const auto& [name, value] : object_->items()) {
    if (util::has(known, name)) continue;
    const auto typed = name.substr(0, 60);
    throw FieldError(
        typed, fmt::format("there is no such field. Did you mean '{}'? Valid: {}.",
                           util::nearest(util::lower(typed), known), util::join(known, ", ")));
  }
}

const nlohmann::json* RequestBody::find(const std::string& name) const {
  const auto found = object_->find(name);
  return found == object_->end() || found->is_null() ? nullptr : &*found;
}

std::string RequestBody::text(const std::string& name) const {
  const auto* value = find(name);
  return value == nullptr ? "" : text_in(name, *value);
}

void RequestBody::require(const Strings& names) const {
  for (const auto& name : names) {
    if (text(name).empty()) throw FieldError(name, "it is required.");
  }
}

Strings RequestBody::texts(const std::string& name, std::size_t most) const {
  const auto* list = find(name);
  if (list == nullptr) return {};
  if (!list->is_array() || list->size() > most)
    throw FieldError(name, fmt::format("expected a list of at most {} strings.", most));
  Strings found;
  for (const auto& value : *list)
    found.push_back(text_in(fmt::format("{}[{}]", name, found.size()), value));
  return found;
}

std::optional<double> RequestBody::number(const std::string& name, Range range) const {
  const auto [low, high] = range;
  const auto* value = find(name);
  if (value == nullptr) return std::nullopt;
  if (!value->is_number() || *value < low || *value > high)
    throw FieldError(name, fmt::format("expected a number from {} to {}.", low, high));
  return value->get<double>();
}

void RequestBody::operator()(const std::string& name, bool& flag) const {
  const auto* value = find(name);
  if (value == nullptr) return;
  if (!value->is_boolean()) throw FieldError(name, "expected true or false.");
  flag = value->get<bool>();
}

void RequestBody::operator()(const std::string& name, int& whole, Range range) const {
  const double value = number(name, range).value_or(whole);
  if (value != std::floor(value)) throw FieldError(name, "expected a whole number.");
  whole = static_cast<int>(value);
}

void RequestBody::operator()(const std::string& name, std::optional<util::Seconds>& span,
                             Range range) const {
  if (const auto seconds = number(name, range)) span = util::Seconds(*seconds);
}

}  // namespace upgate::core
