#pragma once
#include <boost/core/demangle.hpp>
#include <boost/pfr.hpp>
#include <random>

#include "core/json/fields.hpp"
#include "core/report/report.hpp"
#include "core/report/search.hpp"
#include "tests/support/common.hpp"

// Seeded values of any plain struct, for tests that take them through JSON and back. The members
// come from the compiler, so a member that the struct's list of fields leaves out fails the test.
namespace upgate::test {

// Specialised where only some values of a type can occur, or where only a part of it is stored.
template <class Value>
void constrain(Value& /*value*/) {}

// Specialised for a struct with a base, which Boost.PFR cannot take apart.
template <class Value>
struct Members {
  static auto of(auto& value) { return boost::pfr::structure_tie(value); }
};

struct Anything {
  template <class Value>
  operator Value() const;
};

// Whether the struct has more members than `Tied` holds. Its base counts as one.
template <class Value, class Tied>
constexpr bool has_more_members = []<std::size_t... index>(std::index_sequence<index...>) {
  return requires { Value{std::declval<std::tuple_element_t<index, Tied>>()..., Anything{}}; };
}(std::make_index_sequence<std::tuple_size_v<Tied>>());

template <class Derived>
auto with_result(Derived& value, auto&... members) {
  using Base = std::conditional_t<std::is_const_v<Derived>, const core::Result, core::Result>;
  auto tied = std::tie(static_cast<Base&>(value), members...);
  static_assert(!has_more_members<Derived, decltype(tied)>, "Name the new member in Members::of.");
  return tied;
}

template <>
struct Members<core::CaseResult> {
  static auto of(auto& v) {
    return with_result(v, v.named, v.depth, v.of_suite, v.threads, v.timed_in);
  }
};

template <>
struct Members<core::WorkloadResult> {
  static auto of(auto& v) {
    return with_result(v, v.name, v.uses, v.is_suite, v.facts, v.logs, v.kernels, v.metric,
                       v.obstacle, v.traced, v.agreement);
  }
};

// Resets what a struct's json_fields declares not to be stored.
struct UnstoredReset {
  void operator()(const auto&... /*field*/) const {}
  void nullable(const auto&... /*field*/) const {}
  void if_set(const auto&... /*field*/) const {}
  void side(const auto&... /*field*/) const {}
  void derived(const auto&... /*field*/) const {}
  void restored(auto& member, const auto& value) const { member = value; }
  void unstored(auto&... members) const { ((members = {}), ...); }
};

// The chosen version must be one of the choices, wherever a recommendation occurs.
template <>
inline void constrain(core::Recommendation& value) {
  const auto keep_ratio = [](core::Speed& speed) {
    UnstoredReset().unstored(speed.time, speed.detectable, speed.budget_needed);
  };
  for (std::size_t index = 0; auto& choice : value.choices) {
    choice.install.spec += std::to_string(index++);
    choice.cells.resize(value.subjects.size());
    keep_ratio(choice.speed);
    for (auto& cell : choice.cells) keep_ratio(cell.speed);
  }
  if (value.choices.empty()) value.chosen.reset();
  if (value.chosen) *value.chosen %= value.choices.size();
}

template <class Value>
concept Map = requires { typename Value::mapped_type; };

template <class Value>
Value arbitrary(std::mt19937& random) {
  namespace json = core::json;
  const auto below = [&](std::size_t count) { return random() % count; };
  Value value{};
  if constexpr (json::Optional<Value>) {
    if (below(3) > 0) value = arbitrary<typename Value::value_type>(random);
  } else if constexpr (json::Text<Value>) {
    constexpr std::array pieces{"a", "Z9", "-", "\"", "\\", "\n.", "×", "<b>", "null"};
    for (auto left = below(4); left > 0; --left) value += pieces.at(below(pieces.size()));
  } else if constexpr (Map<Value>) {
    for (auto left = below(3); left > 0; --left) {
      const auto key = arbitrary<typename Value::key_type>(random);
      value[key] = arbitrary<typename Value::mapped_type>(random);
    }
  } else if constexpr (requires { value.fill({}); }) {
    for (auto& each : value) each = arbitrary<typename Value::value_type>(random);
  } else if constexpr (json::List<Value>) {
    for (auto left = below(3); left > 0; --left)
      value.insert(value.end(), arbitrary<typename Value::value_type>(random));
  } else if constexpr (core::NamedEnum<Value>) {
    value = static_cast<Value>(below(names_of(value).size()));
  } else if constexpr (std::is_enum_v<Value> || std::is_same_v<Value, bool>) {
    value = static_cast<Value>(below(2));
  } else if constexpr (json::Duration<Value>) {
    value = Value(arbitrary<typename Value::rep>(random));
  } else if constexpr (std::is_floating_point_v<Value>) {
    value = below(4) == 0 ? 0 : static_cast<Value>(random()) / 7;
  } else if constexpr (std::is_integral_v<Value>) {
    value = below(4) == 0 ? 0 : static_cast<Value>(below(1000));
  } else {
    std::apply(
        [&](auto&... members) {
          ((members = arbitrary<std::remove_cvref_t<decltype(members)>>(random)), ...);
        },
        Members<Value>::of(value));
    constrain(value);
    if constexpr (UnstoredReset reset; requires { Value::json_fields(value, reset); })
      Value::json_fields(value, reset);
  }
  return value;
}

// Where two values differ, such as "member 3 of upgate::core::Side; "; empty if they are equal.
template <class Value>
std::string difference(const Value& one, const Value& other) {
  namespace json = core::json;
  std::string found;
  if constexpr (json::Optional<Value>) {
    if (one && other) return difference(*one, *other);
    if (one || other) return "presence: ";
  } else if constexpr (json::List<Value>) {
    if (one.size() != other.size()) return "size: ";
    for (auto theirs = other.begin(); const auto& each : one) found += difference(each, *theirs++);
  } else if constexpr (requires { one.second; }) {
    return difference(one.first, other.first) + difference(one.second, other.second);
  } else if constexpr (!std::is_aggregate_v<Value>) {
    if (one != other) return "value: ";
  } else {
    const auto ours = Members<Value>::of(one);
    const auto theirs = Members<Value>::of(other);
    const auto note = [&](std::size_t index, const std::string& inner) {
      if (found.empty() && !inner.empty())
        found = inner + "member " + std::to_string(index + 1) + " of " +
                boost::core::demangle(typeid(Value).name()) + "; ";
    };
    [&]<std::size_t... index>(std::index_sequence<index...>) {
      (note(index, difference(std::get<index>(ours), std::get<index>(theirs))), ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(ours)>>());
  }
  return found;
}

template <class Value>
void expect_round_trips(const auto& write, const auto& read) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const auto value = arbitrary<Value>(random);
    const std::string text = write(value);
    ASSERT_EQ(difference<Value>(value, read(text)), "") << "seed " << seed << ": " << text;
  }
}

}  // namespace upgate::test
