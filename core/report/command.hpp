#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/json/fields.hpp"
#include "util/time.hpp"

// What the runs of a team's command show, beside their speed.
namespace upgate::core {

// What the traced runs did with one shape of one primitive.
struct TracedProblem {
  std::string problem;                // such as "--conv mb1ic64ih56oc64oh56kh3ph1"
  Sides<std::string> implementation;  // empty on a side that never ran it
  Sides<std::int64_t> calls;
  Sides<util::Milliseconds> time;  // of all its calls

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, problem, implementation, calls);
    json.if_set("traced_ms", self.time);
  }
};

// oneDNN's part in one traced run of each side.
struct Traced {
  static constexpr std::size_t most_problems = 1000;

  Sides<util::Milliseconds> run;        // the whole program
  Sides<util::Milliseconds> executing;  // while any primitive ran, so overlapping calls count once
  Sides<util::Milliseconds> creating;
  std::vector<TracedProblem> problems;  // the largest change in time first

  static void json_fields(auto& self, auto& json) {
    json("run_ms", self.run);
    json("executing_ms", self.executing);
    json("creating_ms", self.creating);
    json("problems", self.problems);
  }
};

// How the two sides' output files compare.
struct Agreement {
  std::int64_t values = 0;
  double tolerance = 0, difference = 0;  // shares; the difference is the largest
  std::string mismatch;                  // empty if they agree

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, values, tolerance, difference);
    json.nullable("mismatch", self.mismatch);
  }
};

}  // namespace upgate::core
