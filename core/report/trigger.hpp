#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cases/ranges/ranges.hpp"
#include "core/json/fields.hpp"
#include "util/aliases.hpp"

// What a case needs in order to show a finding. The features are those of cases/ranges.
namespace upgate::core {

struct Trigger {
  struct Condition {
    std::string feature;
    // Of a choice: the values that show the finding or, if it is negated, those that do not.
    Strings values;
    bool is_negated = false;
    // Of a number. It is irregular if only some values between its limits show the finding.
    std::optional<std::int64_t> least, most;
    std::int64_t multiple_of = 0, no_multiple_of = 0;
    bool is_irregular = false;

    bool operator==(const Condition&) const = default;
    [[nodiscard]] bool admits(const std::string& value) const;
    // Such as "K ≥ 4097".
    [[nodiscard]] std::string text() const;

    static void json_fields(auto& self, auto& json) {
      json("feature", self.feature);
      UPGATE_FIELDS(json.if_set, values, least, most, multiple_of, no_multiple_of);
      json.if_set("negated", self.is_negated);
      json.if_set("irregular", self.is_irregular);
    }
  };

  std::string primitive;
  std::string implementation;  // empty if the conditions say all
  std::vector<Condition> conditions;
  std::string smallest;  // the case that was varied

  // Such as "any matmul with M = 1, K ≥ 4097 and any sum".
  [[nodiscard]] std::string text() const;
  // For a slowdown, a case's implementation is named as implementation_text() does.
  [[nodiscard]] bool is_met_by(const cases::Point& point,
                               const std::string& its_implementation) const;

  static void json_fields(auto& self, auto& json) {
    json.derived("text", self.text());
    json("primitive", self.primitive);
    json.nullable("implementation", self.implementation);
    UPGATE_FIELDS(json, conditions, smallest);
  }
};

}  // namespace upgate::core
