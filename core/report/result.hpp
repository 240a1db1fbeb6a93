#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/report/command.hpp"
#include "core/report/symptom.hpp"
#include "core/sides.hpp"
#include "core/workload.hpp"
#include "util/time.hpp"

// What was measured of one case or one workload. An empty string or optional means "not measured",
// and is null in JSON.
namespace upgate::core {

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
constexpr auto names_of(Refusal /*refusal*/) {
  return std::array{"missing",   "unimplemented", "invalid",   "error",
                    "too-large", "too-slow",      "not-built", "needs-cpu"};
}
}  // namespace protocol

// The worker died or hung, or the result is wrong. A refusal does not count as broken.
[[nodiscard]] constexpr bool is_broken(Status status) {
  return status == Status::wrong || status == Status::crashed || status == Status::timeout;
}

struct Failure {
  Status status{};
  std::string detail;  // such as "SIGSEGV in execute"
  Symptom symptom;
  std::optional<protocol::Refusal> refusal;

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, status, detail, symptom);
    json.unstored(self.refusal);
  }
};

// How a case, or a whole pass, fared on one version.
struct Side {
  Status status = Status::not_run;
  std::string detail;
  std::string implementation;
  std::string trace;                // the library's verbose line
  util::Nanoseconds traced_time{};  // of one traced run; only for planning
  std::optional<Failure> flaky;     // set if only some launches failed
  // In bytes. The peak is the worker's whole memory, without memory-mapped files.
  std::optional<std::int64_t> peak_memory, scratchpad;
  Symptom symptom;
  int launches = 0, failures = 0;  // launches that checked or traced the case
  bool created = false;            // the primitive was created, even if too large to run
  std::optional<protocol::Outcome::Coverage> checked;
  std::vector<protocol::BufferSize> sizes;
  std::optional<protocol::Refusal> refusal;  // why the case did not run
  std::optional<double> error;  // of the checked values, as a relative root mean square
  std::optional<bool> cached;   // whether the library's cache had it at a second creation
  std::optional<std::int64_t> instructions;  // of one run on one thread, under an emulator

  // The primitive was created, and nothing was executed.
  [[nodiscard]] bool is_only_created() const { return status == Status::not_run && created; }

  [[nodiscard]] Failure failure() const { return {status, detail, symptom, refusal}; }
  // The inverse of failure(). The outcome's status may be ok.
  void set_outcome(const Failure& outcome) {
    status = outcome.status;
    detail = outcome.detail;
    symptom = outcome.symptom;
    refusal = outcome.refusal;
  }

  static void json_fields(auto& self, auto& json) {
    json("status", self.status);
    UPGATE_FIELDS(json.nullable, implementation, detail, trace);
    json("peak_memory_bytes", self.peak_memory);
    json("scratchpad_bytes", self.scratchpad);
    UPGATE_FIELDS(json, created, checked, launches, failures);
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
    UPGATE_FIELDS(json.if_set, error, cached, instructions, refusal);
    json.unstored(self.traced_time);
  }
};

// What one pair of fresh launches gave.
struct Observation {
  Sides<util::Nanoseconds> time;  // of one iteration in the median turn
  double log_ratio = 0;           // the median of log(baseline / candidate) over neighbouring turns
  Sides<util::Nanoseconds> creation, first_run;
  util::Nanoseconds timed{};            // inside timed blocks, on both sides
  std::optional<Sides<double>> metric;  // a command's own figure, which `log_ratio` then uses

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

  // As a log-ratio.
  [[nodiscard]] double radius() const;
};

// An interval this narrow needs no more launches: ±1 %, or less under a small threshold.
[[nodiscard]] double precise_radius(double threshold);

// What a speed and its interval say together: the words that are shown beside the figures.
enum class Reading {
  faster,
  slower,
  equivalent,
  negligible,
  probably_faster,
  not_slower,
  slightly_slower,
  inconclusive,
  probably_slower
};
constexpr auto names_of(Reading /*reading*/) {
  return std::array{"faster",          "slower",     "equivalent",      "too small to matter",
                    "probably faster", "not slower", "slightly slower", "inconclusive",
                    "probably slower"};
}

struct Speed {
  std::optional<Change> change;
  std::optional<double> speedup;  // baseline time / candidate time
  std::optional<Interval> interval;
  std::optional<Sides<util::Nanoseconds>> time;
  std::optional<double> threshold;             // a share: 0.05 is 5 %
  std::optional<double> detectable;            // the smallest share that could have been confirmed
  std::optional<util::Seconds> budget_needed;  // to settle it, probably

  [[nodiscard]] bool has_changed() const {
    return change == Change::faster || change == Change::slower;
  }
  // Whether the interval rules out a slowdown past the threshold. Empty if nothing was measured.
  [[nodiscard]] std::optional<bool> not_slower() const;
  [[nodiscard]] bool is_precise() const;
  [[nodiscard]] bool is_settled() const {
    return has_changed() || not_slower() == true || is_precise();
  }
  [[nodiscard]] std::optional<Reading> reading() const;

  // A Result stores the other members, under keys of its own.
  static void json_fields(auto& self, auto& json) {
    json("speed", self.change);
    json("speedup", self.speedup);
    json("interval", self.interval, json::as_array);
    json("threshold", self.threshold);
    json.derived("not_slower", self.not_slower());
  }
};

// What cases and workloads have in common: each is run and timed on both sides.
struct Result {
  std::string id;
  Sides<Side> sides;
  std::vector<Observation> observations;
  Speed speed;
  Speed creation, first_run;
  bool is_too_flaky = false;  // timing gave up, because launches failed too often

  [[nodiscard]] bool ran_on_both() const {
    return sides.baseline.status == Status::ok && sides.candidate.status == Status::ok;
  }
  [[nodiscard]] bool is_only_created() const {
    return sides.baseline.is_only_created() && sides.candidate.is_only_created();
  }
  // Empty unless both sides were counted.
  [[nodiscard]] std::optional<Sides<std::int64_t>> instructions() const {
    const auto &before = sides.baseline.instructions, &after = sides.candidate.instructions;
    return before && after ? std::optional(Sides<std::int64_t>{*before, *after}) : std::nullopt;
  }
  // Whether both sides ran or created it, with different implementations.
  [[nodiscard]] bool has_switched() const {
    return (ran_on_both() || is_only_created()) &&
           sides.baseline.implementation != sides.candidate.implementation;
  }

  static void json_fields(auto& self, auto& json) {
    json("id", self.id);
    Speed::json_fields(self.speed, json);
    json("detectable_change", self.speed.detectable);
    json("budget_needed_seconds", self.speed.budget_needed);
    UPGATE_FIELDS(json, creation, first_run);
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

// Most cases of a suite are only checked. A few of them are then timed, to confirm a fallback, or
// a large slowdown that the screen has seen.
enum class Depth { timed, checked, probed, screened };
constexpr auto names_of(Depth /*depth*/) {
  return std::array{"timed", "checked", "probed", "screened"};
}

struct CaseResult : Result {
  bool named = false;  // with --case
  Depth depth = Depth::timed;
  bool of_suite = false;       // only a suite has it, and it was not named
  std::optional<int> threads;  // set if `sides` come from another count than the report's
  std::string timed_in;        // the workload inside whose pass it was timed; empty if it ran alone

  [[nodiscard]] bool is_in_timing_pass() const {
    return depth == Depth::timed || depth == Depth::probed;
  }

  static void json_fields(auto& self, auto& json) {
    Result::json_fields(self, json);
    UPGATE_FIELDS(json, threads, named, depth);
    json.if_set("timed_in", self.timed_in);
    json.unstored(self.of_suite);  // parse_report tells it from the workloads
  }
};

// The sides describe the workload's command, or else its whole pass, which runs only to be timed.
struct WorkloadResult : Result {
  std::string name;
  std::vector<Use> uses;
  bool is_suite = false;  // a suite has no whole pass
  WorkloadFacts facts;
  bool is_affected = false;  // something that the candidate makes worse reaches it

  // Only a command has these.
  Sides<std::string> logs;  // the failed run's log, or else the traced run's
  std::optional<std::vector<TracedProblem>> kernels;  // those whose implementation changed
  std::optional<Sides<double>> metric;                // medians
  std::string obstacle;  // why the command was not compared, or gave no metric
  std::optional<Traced> traced;
  std::optional<Agreement> agreement;

  // `speed`, with the metric in place of the times if the metric was compared.
  [[nodiscard]] Speed shown_speed() const;
  // Whether public_part() has removed the workload's shapes or command.
  [[nodiscard]] bool is_hidden() const {
    return facts.is_private && uses.empty() && !facts.command && facts.skipped.empty() &&
           facts.notes.empty();
  }

  static void json_fields(auto& self, auto& json) {
    json("name", self.name);
    json("suite", self.is_suite);
    json.if_set("affected", self.is_affected);
    Result::json_fields(self, json);
    contents_fields(self.uses, self.facts, json);
    json.if_set("command", self.facts.command, [&self](auto& command, auto& json) {
      json("arguments", command.run);  // the rest may hold secrets
      UPGATE_FIELDS(json, logs, metric, kernels);
      json("timed", command.is_timed);
      json.if_set("metric_pattern", command.metric);
      json.if_set("benchmark_json", command.benchmark_json);
      json.if_set("traced", self.traced);
      json.if_set("output", self.agreement);
    });
    json.if_set("counted", self.facts.is_counted);
    json.if_set("generated", self.facts.is_generated);
    json.if_set("flags", self.facts.flags);
    json.if_set("obstacle", self.obstacle);
  }
};

// The time that the candidate adds to a workload in this use, whose case has `speed`. Empty if it
// was not timed.
[[nodiscard]] std::optional<util::Nanoseconds> added_time(const Use& use, const Speed& speed);

// "1.23", "0.0046" or "1,210".
[[nodiscard]] std::string ratio_text(double ratio);
// "35 %" for 1.35, and "5.9×" for 5.9.
[[nodiscard]] std::string growth_text(double growth);
// "35 % slower" or "2.1× faster".
[[nodiscard]] std::string change_in_words(double speedup);
// "1.23× (1.20–1.26)", or as much of that as was measured. A very narrow interval gets a third
// decimal. `word` goes before the interval.
[[nodiscard]] std::string speedup_text(const Speed& speed, const std::string& word = "");
// "jit:avx2 → brgconv:avx2", or the one name if it did not change.
[[nodiscard]] std::string implementation_text(const Sides<std::string>& names);
[[nodiscard]] std::string implementation_text(const Sides<Side>& sides);

}  // namespace upgate::core
