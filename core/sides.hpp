#pragma once
#include <array>
#include <string>

namespace upgate::core {

enum class Which { baseline, candidate };
inline constexpr std::array both{Which::baseline, Which::candidate};

[[nodiscard]] constexpr Which other(Which which) {
  return which == Which::baseline ? Which::candidate : Which::baseline;
}

[[nodiscard]] constexpr const char* name_of(Which which) {
  return which == Which::baseline ? "baseline" : "candidate";
}

// One value for each of the two versions.
template <class Value>
struct Sides {
  Value baseline{};
  Value candidate{};

  Value& operator[](Which which) { return which == Which::baseline ? baseline : candidate; }
  const Value& operator[](Which which) const {
    return which == Which::baseline ? baseline : candidate;
  }

  static void json_fields(auto& self, auto& json) {
    for (const auto which : both) {
      if constexpr (std::is_same_v<Value, std::string>) {
        json.nullable(name_of(which), self[which]);
      } else {
        json(name_of(which), self[which]);
      }
    }
  }
};

[[nodiscard]] auto each_side(auto value_of) {
  return Sides<decltype(value_of(Which{}))>{value_of(Which::baseline), value_of(Which::candidate)};
}

}  // namespace upgate::core
