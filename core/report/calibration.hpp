#pragma once
#include <string>
#include <vector>

#include "core/report/report.hpp"

// The result of timing a version against itself, to learn how noisy the machine is.
namespace upgate::core {

// How well a machine times one subject against itself. Each share is a fraction.
struct Noise {
  std::string name;  // a workload's name, or a label such as "typical case"
  std::string id;
  std::size_t pairs = 0;
  double deviation = 0;  // of one pair's log-ratio
  double threshold = 0;
  std::optional<double> detectable;  // the smallest change that these pairs could confirm
  std::size_t pairs_needed = 0;      // to show that nothing changed
  bool is_case = false;

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, name, id, pairs, deviation, threshold);
    json("detectable_change", self.detectable);
    json("pairs_needed", self.pairs_needed);
    json.unstored(self.is_case);
  }
};

// A property of the machine that affects its noise.
struct Condition {
  std::string name;
  std::string state;   // empty: it cannot be read here
  std::string advice;  // empty: nothing to change

  static void json_fields(auto& self, auto& json) {
    json("name", self.name);
    UPGATE_FIELDS(json.nullable, state, advice);
  }
};

struct Calibration {
  Report report;  // of a version against itself
  std::vector<Noise> noise;
  std::optional<util::Seconds> budget_needed;  // to show that nothing changed, for all subjects
  std::vector<Condition> conditions;

  static void json_fields(auto& self, auto& json) {
    json("noise", self.noise);
    json("budget_needed_seconds", self.budget_needed);
    UPGATE_FIELDS(json, conditions, report);
  }
};

}  // namespace upgate::core
