#pragma once
#include <string>
#include <vector>

#include "core/case.hpp"

namespace upgate::core {

// One call of a case within a model. Layers that name the same tensor share its memory.
struct Layer {
  std::string name;
  std::size_t case_index = 0;
  std::vector<std::string> inputs;
  std::string output;
};

struct Workload {
  std::string name;           // as the user gave it: "bert"
  std::string id;             // with its defaults: "bert:f32:1"
  std::vector<Case> cases;    // distinct, in order of first use
  std::vector<Layer> layers;  // one pass
  // A suite's cases stand alone, each as one layer, and only its first `timed_cases` are timed.
  bool is_suite = false;
  std::size_t timed_cases = 0;
};

// How a workload uses one of its cases.
struct Use {
  std::string case_id;
  int calls = 0;
  std::string layer;  // the first that calls it
};

// One for each of the workload's cases.
[[nodiscard]] std::vector<Use> uses_of(const Workload& workload);
// Of one pass.
[[nodiscard]] double multiply_adds(const Workload& workload);

}  // namespace upgate::core
