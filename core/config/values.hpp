#pragma once
#include <fmt/core.h>
#include <toml++/toml.h>

#include <functional>
#include <string>
#include <vector>

#include "core/config/config.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

// Readers for the values and tables of an upgate.toml. Every function here throws Mistake.
namespace upgate::core::config {

struct Mistake {
  std::size_t line;
  std::string message;
};
[[noreturn]] void refuse(const toml::node& node, const std::string& message);

// The message for an unknown key or choice. It suggests the nearest valid name.
[[nodiscard]] std::string unknown(std::string_view noun, std::string_view typed,
                                  const Strings& valid);

using ValueReader = std::function<void(const toml::node&)>;
using Keys = std::vector<std::pair<std::string, ValueReader>>;

[[nodiscard]] toml::table parse_toml(std::string_view text);
void read_table(const toml::node& node, const Keys& keys);
// Takes [[name]] entries, or a single [name].
[[nodiscard]] ValueReader each_entry(const ValueReader& read);
[[nodiscard]] std::string text_of(const toml::node& node);
[[nodiscard]] bool flag_of(const toml::node& node);
[[nodiscard]] util::Seconds seconds_of(const toml::node& node);
[[nodiscard]] std::string name_in(const toml::node& node);
[[nodiscard]] Strings labels_of(const toml::node& node);

template <class Field, class Parse>
ValueReader into(Field& field, Parse parse) {
  return [&field, parse = std::move(parse)](const toml::node& node) { field = parse(node); };
}

inline auto whole_between(int low, int high) {
  return [=](const toml::node& node) {
    const auto value = node.value_or(std::int64_t{-1});
    if (!node.is_integer() || value < low || value > high)
      refuse(node,
             fmt::format("expected a whole number from {} to {}, without quotes.", low, high));
    return static_cast<int>(value);
  };
}

inline auto one_of(const char* noun, Strings valid) {
  return [noun, valid = std::move(valid)](const toml::node& node) {
    auto typed = util::normal(text_of(node));
    if (!util::has(valid, typed)) refuse(node, unknown(noun, typed, valid));
    return typed;
  };
}

// Passes a string through `check`, and turns an InputError into a Mistake. A bad value is thus
// reported when the file is read, and not by the first job that uses it.
template <class Check>
auto checked(Check check) {
  return [check](const toml::node& node) {
    try {
      return check(text_of(node));
    } catch (const util::InputError& error) {
      refuse(node, error.what());
    }
  };
}

template <class Parse>
auto list_of(Parse parse) {
  return [parse](const toml::node& node) {
    Strings texts;
    each_entry([&](const toml::node& entry) { texts.push_back(parse(entry)); })(node);
    return texts;
  };
}

// The top-level keys that fill in a policy.
[[nodiscard]] Keys policy_keys(Policy& policy);
void define_target(std::vector<Target>& defined, const toml::node& node);
void read_service(Service& service, const std::vector<Target>& defined, const toml::node& node);
[[nodiscard]] PinRule read_pin(const toml::node& node);
void read_branches(Branches& branches, const toml::node& node);
void read_pull_requests(PullRequests& pulls, const toml::node& node);
void add_nightly(std::vector<Nightly>& nightlies, const toml::node& node);
[[nodiscard]] GitHub read_github(const toml::node& node);

}  // namespace upgate::core::config
