#pragma once
#include <array>
#include <optional>
#include <string>

#include "core/report/kinds.hpp"
#include "core/report/symptom.hpp"
#include "core/report/trigger.hpp"
#include "util/aliases.hpp"

// A finding: one thing that a reviewer must know.
namespace upgate::core {

enum class Origin { introduced, fixed, pre_existing, flaky };
constexpr auto names_of(Origin /*origin*/) {
  return std::array{"new", "fixed", "pre-existing", "flaky"};
}

// What a finding has to do with the user's workloads, which are all but the suites. Each list has
// their names, and `named_cases` for the cases of --case.
struct Reach {
  static constexpr auto named_cases = "named cases";

  Strings workloads;      // those that it reaches; core/report/reach.hpp has the rule
  Strings seen_in;        // it was observed there
  Strings meets_trigger;  // they have a case that meets one of its triggers
  Strings same_kernel;    // they run its primitive and direction on its implementation

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, workloads, seen_in, meets_trigger, same_kernel);
  }
};

struct Finding {
  Kind kind{};
  Origin origin{};
  std::string id;  // the same in every run
  bool blocking = false;
  std::string workload, case_id, summary, reproducer;
  std::optional<double> growth;  // candidate / baseline, of a time or a size
  std::string accepted;          // why the policy or a reviewer lets it through
  std::string cause;             // equal for findings that seem to share a cause
  Strings cases;                 // every case that it stands for, `case_id` first
  std::string benchdnn;          // the benchdnn command that runs the case
  std::string implementation;
  std::optional<Symptom> symptom;
  std::vector<Trigger> triggers;  // a case that meets any of them shows it
  Strings networks;               // those of `models` that it hits
  // Set if only other CPUs than the report's show it: their targets. The report's own results say
  // nothing of it, and need not have its cases.
  Strings targets;
  Reach reach;
  int number = 0;  // of its cause, for `explain` and `accept`; a gain in speed has none

  [[nodiscard]] const std::string& subject() const { return case_id.empty() ? workload : case_id; }
  [[nodiscard]] const std::string& cause_or_id() const { return cause.empty() ? id : cause; }
  // What a count of findings counts: lost and gained cases one by one, and other kinds by cause.
  // Findings can share these, as when two CPUs lose the same case.
  [[nodiscard]] Strings counted_as() const {
    if (!is(Category::refusal)) return {cause_or_id()};
    return cases.empty() ? Strings{id} : cases;
  }
  [[nodiscard]] bool is_worse() const {
    return origin == Origin::introduced && kind != Kind::faster;
  }
  // Whether it is about a whole install, and not about a case or a workload.
  [[nodiscard]] bool is_of_install() const { return subject().empty(); }
  [[nodiscard]] bool is(Category category) const { return facts_of(kind).category == category; }
  [[nodiscard]] bool is_of_speed() const { return is(Category::speed); }
  [[nodiscard]] bool is_failure() const { return facts_of(kind).is_failure(); }
  // An install that does not build or load reaches every workload.
  [[nodiscard]] bool reaches_workloads() const {
    return !reach.workloads.empty() || (is_of_install() && is_failure());
  }
  // A failure or a fallback. Only these can have another origin than "new".
  [[nodiscard]] bool is_defect() const { return is_failure() || is(Category::fallback); }
  // Without --mode=P, benchdnn checks results and times nothing.
  [[nodiscard]] const char* benchdnn_program() const {
    return is_failure() ? "benchdnn" : "benchdnn --mode=P";
  }

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, kind, origin, id, blocking, growth);
    UPGATE_FIELDS(json.nullable, accepted, workload);
    json.nullable("case", self.case_id);
    UPGATE_FIELDS(json, summary, reproducer);
    json.nullable("benchdnn", self.benchdnn);
    UPGATE_FIELDS(json, cause, cases);
    json.nullable("implementation", self.implementation);
    json("symptom", self.symptom);
    UPGATE_FIELDS(json.if_set, triggers, networks, targets);
    json.nullable("number", self.number);
    json("reach", self.reach);
  }
};

// Cases whose findings were traced to one cause.
struct TracedCause {
  Kind kind{};
  Origin origin{};
  std::string key;  // replaces the causes of their findings
  Strings cases;    // the first stands for all, unless another is slower or blocks
  std::optional<Trigger> trigger;
  Strings networks;  // also those whose layers were only screened

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, kind, origin, key, cases, trigger, networks);
  }
};

}  // namespace upgate::core
