#pragma once
#include <toml++/toml.h>

#include <functional>
#include <string>
#include <vector>

#include "core/config.hpp"

// What the tables of an upgate.toml share. Everything here throws Mistake.
namespace upgate::core::config {

struct Mistake {
  std::size_t line;
  std::string message;
};
[[noreturn]] void refuse(const toml::node& node, const std::string& message);

// Letter case and "_" for "-" make no difference.
[[nodiscard]] std::string normal(std::string_view word);
[[nodiscard]] std::string unknown(std::string_view noun, std::string_view typed,
                                  const std::vector<std::string>& valid);

using ValueReader = std::function<void(const toml::node&)>;
using Keys = std::vector<std::pair<std::string, ValueReader>>;

[[nodiscard]] toml::table parse_toml(std::string_view text);
void read_table(const toml::node& node, const Keys& keys);
// Takes [[name]] entries, or a single [name].
[[nodiscard]] ValueReader each_entry(const ValueReader& read);
[[nodiscard]] std::string text_of(const toml::node& node);
[[nodiscard]] bool flag_of(const toml::node& node);
[[nodiscard]] Seconds seconds_of(const toml::node& node);
[[nodiscard]] std::string name_in(const toml::node& node);
[[nodiscard]] std::vector<std::string> labels_of(const toml::node& node);

template <class Field, class Parse>
ValueReader into(Field& field, Parse parse) {
  return [&field, parse = std::move(parse)](const toml::node& node) { field = parse(node); };
}

// The top-level keys that fill in a policy.
[[nodiscard]] Keys policy_keys(Policy& policy);
void define_target(std::vector<Target>& defined, const toml::node& node);
void read_service(Service& service, const std::vector<Target>& defined, const toml::node& node);

}  // namespace upgate::core::config
