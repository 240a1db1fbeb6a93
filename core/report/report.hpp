#pragma once
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/config/policy.hpp"
#include "core/report/finding.hpp"
#include "core/report/result.hpp"

// The report of a comparison. An empty string or optional means "not measured", and is null in
// JSON.
namespace upgate::core {

enum class Verdict { pass, fail, undecided };
constexpr auto names_of(Verdict /*verdict*/) { return std::array{"pass", "fail", "undecided"}; }

// The version that was asked for, and what the loaded library says about itself.
struct InstallFacts {
  std::string spec, origin;
  Strings build_options;
  std::string version, commit, sha256, library, runtime, isa;
  std::optional<int> threads;
  std::string trace_file;

  struct Fault {
    Kind kind{};
    std::string summary;
    std::string log;  // of the build

    static void json_fields(auto& self, auto& json) { UPGATE_FIELDS(json, kind, summary, log); }
  };
  std::optional<Fault> fault;        // set if the build failed, or loading crashed
  std::optional<std::int64_t> size;  // of the library's file, in bytes
  Strings remedies;
  std::string threading;  // "omp", "tbb", "threadpool" or "sequential"
  // A framework with oneDNN inside. What is known of its library comes from a command's trace.
  bool is_environment = false;
  Strings packages;  // of a Python environment, as NAME==VERSION

  static void json_fields(auto& self, auto& json) {
    json("spec", self.spec);
    UPGATE_FIELDS(json.nullable, version, commit, sha256, origin);
    UPGATE_FIELDS(json, build_options, remedies);
    json.nullable("library", self.library);
    json("size_bytes", self.size);
    UPGATE_FIELDS(json.nullable, runtime, threading, isa);
    json("threads", self.threads);
    json.nullable("trace_file", self.trace_file);
    json.if_set("fault", self.fault);
    json.if_set("environment", self.is_environment);
    json.if_set("packages", self.packages);
  }
};

struct NotTested {
  std::string what, reason;
  std::string private_workload;  // the private workload that the texts describe, if any

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, what, reason);
    json.if_set("private_workload", self.private_workload);
  }
};

// Evidence that a pass needs, and that a report lacks.
struct Doubt {
  std::string reason;  // a clause for the headline, with no private shape in it
  Strings subjects;    // workloads and named cases; empty for the whole report
  std::string caveat;  // the report's caveat that `reason` already states, if any

  bool operator==(const Doubt&) const = default;

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, reason, subjects);
    json.if_set("caveat", self.caveat);
  }
};

// Names have no prefix, so that MKL-DNN's names match oneDNN's.
struct ApiChanges {
  struct Enumerator {
    std::string type, name;
    Sides<std::optional<std::int64_t>> value;  // empty on the side that lacks it

    static void json_fields(auto& self, auto& json) {
      UPGATE_FIELDS(json, type, name);
      json("baseline", self.value.baseline);
      json("candidate", self.value.candidate);
    }
  };
  Sides<std::string> prefix, soname;
  Strings added_functions, removed_functions;
  std::vector<Enumerator> added, removed, renumbered;

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, soname, prefix);
    json("functions", self, [](auto& self, auto& json) {
      json("added", self.added_functions);
      json("removed", self.removed_functions);
    });
    json("enumerators", self,
         [](auto& self, auto& json) { UPGATE_FIELDS(json, added, removed, renumbered); });
  }
};

// How far `explore` came. A generated case stays in the report only if it shows a finding.
struct Explored {
  std::int64_t seed = 0;
  std::int64_t tried = 0;
  std::int64_t cases = 0;     // those that both sides ran, and had checked
  std::int64_t screened = 0;  // for speed, on the report's threads
  util::Seconds checking{}, screening{};

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, seed, cases, tried, screened);
    json("checking_seconds", self.checking);
    json("screening_seconds", self.screening);
  }
};

// What creating the cases showed on a CPU that the machine does not have. The counts are of cases.
struct OtherCpu {
  std::string target, isa;
  std::int64_t created = 0;   // by both sides
  std::int64_t switched = 0;  // to another implementation
  std::int64_t fallbacks = 0, lost = 0, broken = 0;
  std::int64_t fixed = 0;         // fallbacks, crashes and hangs
  std::vector<Finding> findings;  // the new ones, until they join the report's

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, target, isa, created, switched, fallbacks, lost, broken, fixed);
    json.unstored(self.findings);
  }
};

struct Report {
  Verdict verdict = Verdict::undecided;
  std::string reason;
  Sides<InstallFacts> installs;
  std::string target = "native";
  std::string cpu, isa;
  int threads = 0;
  Strings command;                      // repeats the comparison, given a --case or --workload
  std::optional<util::Seconds> timing;  // how long the timing pass took
  std::vector<WorkloadResult> workloads;
  std::vector<CaseResult> cases;
  std::vector<Finding> findings;  // worst first
  std::vector<NotTested> not_tested;
  Policy policy;
  Strings unused_policy;  // a phrase for each entry that matched nothing
  std::optional<ApiChanges> api;
  std::optional<util::Seconds> checking;  // how long the check of all cases took
  // Whether only speed and costs differ. `scope` is a sentence that says what else does.
  std::optional<bool> performance_only;
  std::string scope;
  bool emulated = false, build_only = false, needs_speed = false;  // of the target
  std::vector<NotTested> unapplied;  // the target's build settings that a prebuilt side lacks
  std::vector<NotTested> left_out;   // what the machine or the time did not allow
  std::vector<Doubt> doubts;         // what remains once every blocking finding is accepted
  Strings caveats;                   // clauses that every headline carries, whatever the verdict
  std::optional<Explored> explored;
  std::vector<TracedCause> causes;
  Strings open_layers;         // of `models`: they may be slow enough to block, and time ran out
  bool dispatch_only = false;  // cases were created for a pretended CPU, and none was executed
  std::vector<OtherCpu> other_cpus;
  mutable std::unordered_map<std::string, std::size_t> case_index;  // find_case's cache

  [[nodiscard]] auto named_cases() const { return std::views::filter(cases, &CaseResult::named); }
  [[nodiscard]] auto without_suites() const {
    return std::views::filter(workloads, std::not_fn(&WorkloadResult::is_suite));
  }
  // Whether the side has done all that the target allows, whatever came of it.
  [[nodiscard]] bool was_tried(const Side& side) const {
    return side.status != Status::not_run || (dispatch_only && side.created);
  }
  // Whether both sides have done so without a failure or a refusal.
  [[nodiscard]] bool works_on_both(const Result& result) const {
    return dispatch_only ? result.is_only_created() : result.ran_on_both();
  }
  // Throws std::out_of_range if there is no such case. Not thread-safe.
  [[nodiscard]] const CaseResult& find_case(const std::string& id) const;
  [[nodiscard]] CaseResult& find_case(const std::string& id);
  // The command that repeats what the flags select. A case may need its own number of threads.
  [[nodiscard]] std::string reproducer(const Strings& selection,
                                       const CaseResult* result = nullptr) const;
  // The threads that this side's library ran, which may be fewer than were asked for.
  [[nodiscard]] int threads_of(Which which) const {
    return installs[which].threads.value_or(threads);
  }
  // The finding that the candidate does not build or load, if it blocks; otherwise null.
  [[nodiscard]] const Finding* blocking_install_failure() const;
  // The reasons of all doubts, in one sentence; empty if there are none.
  [[nodiscard]] std::string doubt() const;
  // The share of the timing pass that was spent inside timed blocks.
  [[nodiscard]] std::optional<double> kernel_share() const;

  static void json_fields(auto& self, auto& json, const auto&... case_form) {
    json.derived("format", 1);
    UPGATE_FIELDS(json, verdict, reason);
    json.derived("doubt", self.doubts.empty() ? std::nullopt : std::optional(self.doubt()));
    UPGATE_FIELDS(json, doubts, caveats, performance_only);
    json.nullable("scope", self.scope);
    json("baseline", self.installs.baseline);
    json("candidate", self.installs.candidate);
    UPGATE_FIELDS(json, target, emulated, dispatch_only, build_only);
    json.if_set("needs_speed", self.needs_speed);
    json("cpu", self.cpu);
    json.nullable("isa", self.isa);
    UPGATE_FIELDS(json, threads, command);
    json("timing_seconds", self.timing);
    json("checking_seconds", self.checking);
    json.derived("kernel_time_share", self.kernel_share());
    json("policy", self, [](auto& self, auto& json) {
      json.nullable("file", self.policy.file);  // its rules may name private cases
      json("unused", self.unused_policy);
    });
    json("workloads", self.workloads);
    json("cases", self.cases, case_form...);
    UPGATE_FIELDS(json, findings, api, not_tested);
    json("explored", self.explored);
    UPGATE_FIELDS(json.if_set, unapplied, left_out, causes, open_layers, other_cpus);
    json.unstored(self.case_index);
  }
};

// One comparison at several ISAs or thread counts.
struct Sweep {
  Verdict verdict = Verdict::undecided;
  std::vector<Report> reports;

  static void json_fields(auto& self, auto& json) { UPGATE_FIELDS(json, verdict, reports); }
};

// Reads a stored report or its overview. These throw InputError.
[[nodiscard]] Report parse_report(const std::string& json);
// One case, without the cost of reading the others.
[[nodiscard]] std::optional<CaseResult> parse_case_result(std::string json, const std::string& id);

// "2 threads", as the libraries ran; "2 → 1 threads" where the sides differ.
[[nodiscard]] std::string threads_text(const Report& report);

// The `scope` of a report on two frameworks: their oneDNN, and the other packages that differ.
[[nodiscard]] std::string scope_of_environments(const Sides<InstallFacts>& installs);

}  // namespace upgate::core
