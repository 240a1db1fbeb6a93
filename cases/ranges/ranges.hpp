#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cases/problem.hpp"
#include "util/aliases.hpp"

// The features in which a primitive's cases differ, and the values that each may take. Generated
// cases are drawn from these, and a finding's trigger is stated in them.
namespace upgate::cases {

// A choice among `values`, or a number from `least` to `most`. The first value is the plain one.
struct Feature {
  std::string name;
  Strings values;
  std::int64_t least = 0, most = 0;
  bool is_free = false;  // it varies from call to call in a framework; others are mostly plain

  [[nodiscard]] bool is_number() const { return values.empty(); }
  [[nodiscard]] bool counts_axes() const { return name == "rank" || name.ends_with(" axes"); }
  [[nodiscard]] std::string plain() const {
    return is_number() ? std::to_string(least) : values.front();
  }
};

struct Point;

// What a point's sizes come to.
struct Shape {
  std::string text;  // the descriptor, behind any options that depend on it
  std::size_t rank = 0;
  double elements = 0, multiply_adds = 0;
};

// Turns the features of size into a shape, and back.
struct ShapeFamily {
  Shape (*write)(const Point&) = nullptr;
  void (*read)(const Problem&, Point&) = nullptr;
};

// The ranges as a primitive's record has them. A line of the joined `parts` is one of:
//
//   --OPTION={FEATURE} ...    options of the case; one whose value is "none" is left out
//   FEATURE = A B C           a choice; for an option, the first must be benchdnn's default
//   FEATURE = 1..64           a number
//   FEATURE ~ ...             the same, for a free feature
//
// A line that starts with a space continues the line before. point.hpp lists the features that
// have a meaning of their own.
struct RangeTable {
  int share = 0;  // of the generated cases, relative to the other primitives
  ShapeFamily shapes;
  std::vector<std::string_view> parts;
};

struct Ranges {
  std::string primitive;
  int share = 0;
  ShapeFamily shapes;
  Strings options;
  std::vector<Feature> features;
};

// One for each primitive.
[[nodiscard]] const std::vector<Ranges>& all_ranges();

// A case as the values of its primitive's features.
struct Point {
  const Ranges* ranges = nullptr;
  std::map<std::string, std::string, std::less<>> values;  // a value may lie outside the ranges
  Strings other_options;                                   // those that no feature describes

  // The plainest point.
  explicit Point(const Ranges& of);

  // Empty if the primitive lacks the feature.
  [[nodiscard]] const std::string& operator[](std::string_view feature) const;
  [[nodiscard]] std::int64_t number(std::string_view feature, std::int64_t if_lacking = 1) const;
  // These do nothing if the primitive lacks the feature.
  void set(std::string_view feature, const std::string& value);
  void set(std::string_view feature, std::int64_t value) { set(feature, std::to_string(value)); }
};

}  // namespace upgate::cases
