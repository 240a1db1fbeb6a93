#pragma once
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <cstddef>
#include <optional>
#include <ranges>
#include <string_view>
#include <type_traits>

#include "core/sides.hpp"

// A struct lists its fields once, with their JSON keys:
//
//   static void json_fields(auto& self, auto& json) { json("spec", self.spec); }
//
// `json` is a Writer or a Reader, and both take these calls:
//
//   json(key, member)            Always written. An empty optional is null.
//   json.nullable(key, member)   An empty text or a 0 is written as null.
//   json.if_set(key, member)     Left out if it is empty, false or 0.
//   json.side(key, sides, which) One side of an optional Sides.
//   json.derived(key, value)     Written for other programs, and never read.
//   json.restored(member, value) Not stored, since it follows from the fields before it.
//   json.unstored(members...)    Deliberately not stored.
//
// A key that is null or missing leaves the member's default. After the member may come its form:
// as_array, or a function that stands in for the member's own json_fields.
// Messages to the API are read by a RequestBody, which takes a limit in that place.
namespace upgate::core::json {

// Makes one of those calls for each member, whose name is then its key, and so cannot change.
#define UPGATE_FIELDS(call, ...) \
  BOOST_PP_SEQ_FOR_EACH(UPGATE_FIELD, call, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))
#define UPGATE_FIELD(unused, call, member) call(BOOST_PP_STRINGIZE(member), self.member);

// For a struct of two members: [first, second].
inline constexpr struct AsArray {
} as_array;

inline constexpr auto own_fields = [](auto& self, auto& json) {
  std::remove_cvref_t<decltype(self)>::json_fields(self, json);
};

template <class Value>
concept Optional = requires(Value value) { value.has_value(); };
template <class Value>
concept Duration = requires { typename Value::period; };
template <class Value>
concept Text = requires(Value value) { value.c_str(); };
template <class Value>
concept List = std::ranges::range<Value> && !Text<Value>;

}  // namespace upgate::core::json

namespace upgate::core {

// An enum is stored by name. `names_of` gives the names, in the order of the enumerators.
template <class Enum>
concept NamedEnum = requires(Enum value) { names_of(value); };

[[nodiscard]] constexpr const char* name_of(NamedEnum auto value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
[[nodiscard]] constexpr std::optional<Enum> from_name(std::string_view name) {
  for (int index = 0; const auto* each : names_of(Enum{})) {
    if (each == name) return static_cast<Enum>(index);
    ++index;
  }
  return std::nullopt;
}

}  // namespace upgate::core
