#pragma once
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/config/policy.hpp"
#include "core/protocol/worker.hpp"
#include "core/report/finding.hpp"
#include "core/sides.hpp"
#include "core/workload.hpp"
#include "util/time.hpp"

// The result of a comparison. An empty string or optional means "not measured", and is null in
// JSON.
namespace upgate::core {

enum class Verdict { pass, fail, undecided };
constexpr auto names_of(Verdict /*verdict*/) { return std::array{"pass", "fail", "undecided"}; }

// The history stores the numbers of Status and Change, so a new enumerator comes last.
enum class Status { ok, wrong, crashed, timeout, unsupported, not_run };
constexpr auto names_of(Status /*status*/) {
  return std::array{"ok", "wrong", "crashed", "timeout", "unsupported", "not-run"};
}

enum class Change { faster, slower, equivalent, inconclusive };
constexpr auto names_of(Change /*change*/) {
  return std::array{"faster", "slower", "equivalent", "inconclusive"};
}

namespace protocol {
constexpr auto names_of(Outcome::Coverage /*coverage*/) {
  return std::array{"all", "sampled", "none"};
}
}  // namespace protocol

// The worker died or hung, or the result is wrong. A refusal is not this.
[[nodiscard]] constexpr bool is_broken(Status status) {
  return status == Status::wrong || status == Status::crashed || status == Status::timeout;
}

struct Failure {
  Status status{};
  std::string detail;  // such as "SIGSEGV in execute"
  Symptom symptom;

  static void json_fields(auto& self, auto& json) {
    json("status", self.status);
    json("detail", self.detail);
    json("symptom", self.symptom);
  }
};

// How a case, or a whole pass, fared on one version.
struct Side {
  Status status = Status::not_run;
  std::string detail;
  std::string implementation;
  std::string trace;                // the library's verbose line
  util::Nanoseconds traced_time{};  // of its one traced run: for planning, and never reported
  std::optional<Failure> flaky;     // it failed in some launches, and not in most
  // Bytes. The peak is the worker's whole memory, without files that are mapped into it.
  std::optional<std::int64_t> peak_memory, scratchpad;
  Symptom symptom;
  int launches = 0, failures = 0;  // of those that checked or traced it
  bool created = false;            // the primitive was, even if it was then too large to run
  std::optional<protocol::Outcome::Coverage> checked;
  std::vector<protocol::BufferSize> sizes;

  [[nodiscard]] Failure failure() const { return {status, detail, symptom}; }

  static void json_fields(auto& self, auto& json) {
    json("status", self.status);
    json.nullable("implementation", self.implementation);
    json.nullable("detail", self.detail);
    json.nullable("trace", self.trace);
    json("peak_memory_bytes", self.peak_memory);
    json("scratchpad_bytes", self.scratchpad);
    json("created", self.created);
    json("checked", self.checked);
    json("launches", self.launches);
    json("failures", self.failures);
    json("buffers", self.sizes, [](auto& size, auto& json) {
      json("operand", size.operand);
      json("layout", size.layout);
      json("bytes", size.bytes);
    });
    if (is_broken(self.status)) {
      json("symptom", self.symptom);
    } else {
      json.derived("symptom", std::optional<Symptom>());
      json.unstored(self.symptom);
    }
    json.if_set("flaky", self.flaky);
    json.unstored(self.traced_time);
  }
};

// What one pair of fresh launches gave.
struct Observation {
  Sides<util::Nanoseconds> time;  // of one iteration; the median turn's
  double log_ratio = 0;           // the median of log(baseline / candidate) over neighbouring turns
  Sides<util::Nanoseconds> creation, first_run;
  util::Nanoseconds timed{};            // inside timed blocks, on both sides
  std::optional<Sides<double>> metric;  // a command's own; then the log-ratio is of this

  static void json_fields(auto& self, auto& json) {
    json("baseline_ns", self.time.baseline);
    json("candidate_ns", self.time.candidate);
    json("log_ratio", self.log_ratio);
    json.if_set("metric", self.metric);
    json.if_set("creation_ns", self.creation);
    json.if_set("first_run_ns", self.first_run);
    json.if_set("timed_ns", self.timed);
  }
};

struct Interval {
  double low = 0, high = 0;
};

struct Speed {
  std::optional<Change> change;
  std::optional<double> speedup;  // baseline time / candidate time
  std::optional<Interval> interval;
  std::optional<Sides<util::Nanoseconds>> time;
  std::optional<double> threshold;             // a share: 0.05 is 5 %
  std::optional<double> detectable;            // the smallest share that could have been confirmed
  std::optional<util::Seconds> budget_needed;  // would probably settle an inconclusive one

  [[nodiscard]] bool has_changed() const {
    return change == Change::faster || change == Change::slower;
  }

  // A Result stores the other members, under keys of its own.
  static void json_fields(auto& self, auto& json) {
    json("speed", self.change);
    json("speedup", self.speedup);
    json("interval", self.interval, json::as_array);
    json("threshold", self.threshold);
  }
};

// What cases and workloads have in common: each is run and timed on both sides.
struct Result {
  std::string id;
  Sides<Side> sides;
  std::vector<Observation> observations;
  Speed speed;
  Speed creation, first_run;
  bool is_too_flaky = false;  // it failed so often that timing gave it up

  [[nodiscard]] bool ran_on_both() const {
    return sides.baseline.status == Status::ok && sides.candidate.status == Status::ok;
  }
  // It ran on both sides, with different implementations.
  [[nodiscard]] bool has_switched() const {
    return ran_on_both() && sides.baseline.implementation != sides.candidate.implementation;
  }

  static void json_fields(auto& self, auto& json) {
    json("id", self.id);
    Speed::json_fields(self.speed, json);
    json("detectable_change", self.speed.detectable);
    json("budget_needed_seconds", self.speed.budget_needed);
    json("creation", self.creation);
    json("first_run", self.first_run);
    for (const auto which : both) {
      json(name_of(which), self, [which](auto& self, auto& json) {
        Side::json_fields(self.sides[which], json);
        json.side("time_ns", self.speed.time, which);
        json.side("creation_ns", self.creation.time, which);
        json.side("first_run_ns", self.first_run.time, which);
      });
    }
    json("observations", self.observations);
    json.if_set("too_flaky", self.is_too_flaky);
    json.unstored(self.creation.detectable, self.creation.budget_needed, self.first_run.detectable,
                  self.first_run.budget_needed);
  }
};

// Most cases of a suite are only checked. A few of them are then timed, to confirm a fallback.
enum class Depth { timed, checked, probed };
constexpr auto names_of(Depth /*depth*/) { return std::array{"timed", "checked", "probed"}; }

struct CaseResult : Result {
  bool named = false;  // with --case
  Depth depth = Depth::timed;
  bool of_suite = false;       // and of no model, and not named
  std::optional<int> threads;  // set if its sides are not those at the report's count

  static void json_fields(auto& self, auto& json) {
    Result::json_fields(self, json);
    json("threads", self.threads);
    json("named", self.named);
    json("depth", self.depth);
    json.unstored(self.of_suite);  // parse_report tells it from the workloads
  }
};

// What a command's traced runs did with one shape of one primitive.
struct KernelChange {
  std::string problem;                // such as "--conv mb1ic64ih56oc64oh56kh3ph1"
  Sides<std::string> implementation;  // empty on a side that never ran it
  Sides<std::int64_t> calls;

  static void json_fields(auto& self, auto& json) {
    json("problem", self.problem);
    json("implementation", self.implementation);
    json("calls", self.calls);
  }
};

// Its sides are those of its command, or of the whole pass, which runs only to be timed.
struct WorkloadResult : Result {
  std::string name;
  std::vector<Use> uses;
  bool is_suite = false;  // it has no pass
  WorkloadFacts facts;

  // Of a command.
  Sides<std::string> logs;  // of its failure, else of its traced run
  std::optional<std::vector<KernelChange>> kernels;
  std::optional<Sides<double>> metric;  // medians
  std::string obstacle;                 // why it was not compared, or its metric not read

  // With its metric in place of its times, if that is what was compared.
  [[nodiscard]] Speed shown_speed() const;
  // Whether public_part has taken its shapes, or its command.
  [[nodiscard]] bool is_hidden() const {
    return facts.is_private && uses.empty() && !facts.command && facts.skipped.empty() &&
           facts.notes.empty();
  }

  static void json_fields(auto& self, auto& json) {
    json("name", self.name);
    json("suite", self.is_suite);
    Result::json_fields(self, json);
    contents_fields(self.uses, self.facts, json);
    json.if_set("command", self.facts.command, [&self](auto& command, auto& json) {
      json("arguments", command.run);  // the rest may hold secrets
      json("logs", self.logs);
      json("metric", self.metric);
      json("kernels", self.kernels);
    });
    json.if_set("counted", self.facts.is_counted);
    json.if_set("flags", self.facts.flags);
    json.if_set("obstacle", self.obstacle);
  }
};

// What was asked for, and what the library that was loaded said it is.
struct InstallFacts {
  std::string spec, origin;
  std::vector<std::string> build_options;
  std::string version, commit, sha256, library, runtime, isa;
  std::optional<int> threads;
  std::string trace_file;

  struct Fault {
    Kind kind{};
    std::string summary;
    std::string log;  // of the build

    static void json_fields(auto& self, auto& json) {
      json("kind", self.kind);
      json("summary", self.summary);
      json("log", self.log);
    }
  };
  std::optional<Fault> fault;        // it did not build, or died on loading
  std::optional<std::int64_t> size;  // of the library's file, in bytes
  std::vector<std::string> remedies;

  static void json_fields(auto& self, auto& json) {
    json("spec", self.spec);
    json.nullable("version", self.version);
    json.nullable("commit", self.commit);
    json.nullable("sha256", self.sha256);
    json.nullable("origin", self.origin);
    json("build_options", self.build_options);
    json("remedies", self.remedies);
    json.nullable("library", self.library);
    json("size_bytes", self.size);
    json.nullable("runtime", self.runtime);
    json.nullable("isa", self.isa);
    json("threads", self.threads);
    json.nullable("trace_file", self.trace_file);
    json.if_set("fault", self.fault);
  }
};

struct NotTested {
  std::string what, reason;
  std::string private_workload;  // set if the texts tell of one

  static void json_fields(auto& self, auto& json) {
    json("what", self.what);
    json("reason", self.reason);
    json.if_set("private_workload", self.private_workload);
  }
};

// Evidence that a pass needs, and that a report lacks.
struct Doubt {
  std::string reason;                 // a clause for the headline, with no private shape in it
  std::vector<std::string> subjects;  // workloads' names and named cases; none if it is about all

  static void json_fields(auto& self, auto& json) {
    json("reason", self.reason);
    json("subjects", self.subjects);
  }
};

// Names are without their prefix, so that MKL-DNN's compare with oneDNN's.
struct ApiChanges {
  struct Enumerator {
    std::string type, name;
    Sides<std::optional<std::int64_t>> value;  // empty on the side that lacks it

    static void json_fields(auto& self, auto& json) {
      json("type", self.type);
      json("name", self.name);
      json("baseline", self.value.baseline);
      json("candidate", self.value.candidate);
    }
  };
  Sides<std::string> prefix, soname;
  std::vector<std::string> added_functions, removed_functions;
  std::vector<Enumerator> added, removed, renumbered;

  static void json_fields(auto& self, auto& json) {
    json("soname", self.soname);
    json("prefix", self.prefix);
    json("functions", self, [](auto& self, auto& json) {
      json("added", self.added_functions);
      json("removed", self.removed_functions);
    });
    json("enumerators", self, [](auto& self, auto& json) {
      json("added", self.added);
      json("removed", self.removed);
      json("renumbered", self.renumbered);
    });
  }
};

struct Report {
  Verdict verdict = Verdict::undecided;
  std::string reason;
  Sides<InstallFacts> installs;
  std::string target = "native";
  std::string cpu, isa;
  int threads = 0;
  std::vector<std::string> command;  // repeats the comparison, given a --case or --workload
  std::optional<std::chrono::duration<double>> timing;  // how long the timing pass took
  std::vector<WorkloadResult> workloads;
  std::vector<CaseResult> cases;
  std::vector<Finding> findings;  // worst first
  std::vector<NotTested> not_tested;
  Policy policy;
  std::vector<std::string> unused_policy;  // a phrase for each entry that matched nothing
  std::optional<ApiChanges> api;
  std::optional<util::Seconds> checking;  // how long the check of all cases took
  // Whether all that was found to differ is speed and cost, and a sentence that says what else.
  std::optional<bool> performance_only;
  std::string scope;
  bool emulated = false, build_only = false, needs_speed = false;  // of the target
  std::vector<NotTested> unapplied;  // how the target builds, where a side came built
  std::vector<Doubt> doubts;         // those that remain once every blocking finding is accepted
  std::vector<std::string> caveats;  // clauses that every headline carries, whatever the verdict
  mutable std::unordered_map<std::string, std::size_t> case_index;  // find_case keeps it

  // Throws std::out_of_range if there is none. Not for several threads at once.
  [[nodiscard]] const CaseResult& find_case(const std::string& id) const;
  [[nodiscard]] CaseResult& find_case(const std::string& id);
  // The command that repeats what the flags select. A case may need its own number of threads.
  [[nodiscard]] std::string reproducer(const std::vector<std::string>& selection,
                                       const CaseResult* result = nullptr) const;
  // Those that its library ran, which may be fewer than were asked for.
  [[nodiscard]] int threads_of(Which which) const {
    return installs[which].threads.value_or(threads);
  }
  // The reasons of all doubts, in one sentence; empty if there are none.
  [[nodiscard]] std::string doubt() const;
  // The share of the timing pass that was spent inside timed blocks.
  [[nodiscard]] std::optional<double> kernel_share() const;

  static void json_fields(auto& self, auto& json, const auto&... case_form) {
    json.derived("format", 1);
    json("verdict", self.verdict);
    json("reason", self.reason);
    json.derived("doubt", self.doubts.empty() ? std::nullopt : std::optional(self.doubt()));
    json("doubts", self.doubts);
    json("caveats", self.caveats);
    json("performance_only", self.performance_only);
    json.nullable("scope", self.scope);
    json("baseline", self.installs.baseline);
    json("candidate", self.installs.candidate);
    json("target", self.target);
    json("emulated", self.emulated);
    json("build_only", self.build_only);
    json.if_set("needs_speed", self.needs_speed);
    json("cpu", self.cpu);
    json.nullable("isa", self.isa);
    json("threads", self.threads);
    json("command", self.command);
    json("timing_seconds", self.timing);
    json("checking_seconds", self.checking);
    json.derived("kernel_time_share", self.kernel_share());
    json("policy", self, [](auto& self, auto& json) {
      json.nullable("file", self.policy.file);  // its rules may name private cases
      json("unused", self.unused_policy);
    });
    json("workloads", self.workloads);
    json("cases", self.cases, case_form...);
    json("findings", self.findings);
    json("api", self.api);
    json("not_tested", self.not_tested);
    json.if_set("unapplied", self.unapplied);
    json.unstored(self.case_index);
  }
};

// One comparison at several ISAs or thread counts.
struct Sweep {
  Verdict verdict = Verdict::undecided;
  std::vector<Report> reports;

  static void json_fields(auto& self, auto& json) {
    json("verdict", self.verdict);
    json("reports", self.reports);
  }
};

// Reads a stored report or its overview. These throw InputError.
[[nodiscard]] Report parse_report(const std::string& json);
// One case, without the cost of reading the others.
[[nodiscard]] std::optional<CaseResult> parse_case_result(std::string json, const std::string& id);

// Two decimals, or two digits for a ratio far below 1.
[[nodiscard]] std::string ratio_text(double ratio);
// "1.23× (1.20–1.26)", with what there is of it.
[[nodiscard]] std::string speedup_text(const Speed& speed);
// "jit:avx2 → brgconv:avx2", or the one name if it did not change.
[[nodiscard]] std::string implementation_text(const Sides<std::string>& names);
[[nodiscard]] std::string implementation_text(const Sides<Side>& sides);
// "2 threads", as the libraries ran; "2 → 1 threads" where the sides differ.
[[nodiscard]] std::string threads_text(const Report& report);

}  // namespace upgate::core
