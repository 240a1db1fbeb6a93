#pragma once
#include <string>
#include <vector>

#include "core/report/report.hpp"

namespace upgate::core {

// How well a machine times one subject against itself. Each share is a fraction.
struct Noise {
  std::string name;  // a workload's, or "typical case" and the like
  std::string id;
  std::size_t pairs = 0;
  double deviation = 0;  // of one pair's log-ratio
  double threshold = 0;
  std::optional<double> detectable;  // with these pairs
  std::size_t pairs_needed = 0;      // to show that nothing changed

  static void json_fields(auto& self, auto& json) {
    json("name", self.name);
    json("id", self.id);
    json("pairs", self.pairs);
    json("deviation", self.deviation);
    json("threshold", self.threshold);
    json("detectable_change", self.detectable);
    json("pairs_needed", self.pairs_needed);
  }
};

// One thing about the machine that bears on its noise.
struct Condition {
  std::string name;
  std::string state;   // empty: it cannot be read here
  std::string advice;  // empty: nothing to change

  static void json_fields(auto& self, auto& json) {
    json("name", self.name);
    json.nullable("state", self.state);
    json.nullable("advice", self.advice);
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
    json("conditions", self.conditions);
    json("report", self.report);
  }
};

}  // namespace upgate::core
