#pragma once
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/finding.hpp"
#include "core/policy.hpp"
#include "core/sides.hpp"
#include "core/workload.hpp"

// The result of a comparison. An empty string or optional means "not measured", and is null in
// JSON.
namespace upgate::core {

using Nanoseconds = std::chrono::duration<double, std::nano>;
using Seconds = std::chrono::duration<double>;

enum class Verdict { pass, fail, undecided };
enum class Status { ok, crashed, timeout, unsupported, not_run };
enum class Change { faster, slower, equivalent, inconclusive };

// As the Contract spells them.
[[nodiscard]] const char* name_of(Verdict verdict);
[[nodiscard]] const char* name_of(Status status);
[[nodiscard]] const char* name_of(Change change);
[[nodiscard]] const char* name_of(Kind kind);
[[nodiscard]] const char* name_of(Origin origin);

// The worker died or hung. A refusal is not this.
[[nodiscard]] constexpr bool is_broken(Status status) {
  return status == Status::crashed || status == Status::timeout;
}

struct Failure {
  Status status{};
  std::string detail;  // such as "SIGSEGV in execute"
};

// How a case, or a whole pass, fared on one version.
struct Side {
  Status status = Status::not_run;
  std::string detail;
  std::string implementation;
  std::string trace;             // the library's verbose line
  Nanoseconds traced_time{};     // of its one traced run: for planning, and never reported
  std::optional<Failure> flaky;  // it failed once, and not again
  // Bytes. The peak is the worker's whole memory, without files that are mapped into it.
  std::optional<std::int64_t> peak_memory, scratchpad;
};

// What one pair of fresh launches gave.
struct Observation {
  Sides<Nanoseconds> time;  // of one iteration; the median turn's
  double log_ratio = 0;     // the median of log(baseline / candidate) over neighbouring turns
  Sides<Nanoseconds> creation, first_run;
  Nanoseconds timed{};  // inside timed blocks, on both sides
};

struct Interval {
  double low = 0, high = 0;
};

struct Speed {
  std::optional<Change> change;
  std::optional<double> speedup;  // baseline time / candidate time
  std::optional<Interval> interval;
  std::optional<Sides<Nanoseconds>> time;
  std::optional<double> threshold;       // a share: 0.05 is 5 %
  std::optional<double> detectable;      // the smallest share that could have been confirmed
  std::optional<Seconds> budget_needed;  // would probably settle an inconclusive one
};

// What cases and workloads have in common: each is run and timed on both sides.
struct Result {
  std::string id;
  Sides<Side> sides;
  std::vector<Observation> observations;
  Speed speed;
  Speed creation, first_run;

  [[nodiscard]] bool ran_on_both() const {
    return sides.baseline.status == Status::ok && sides.candidate.status == Status::ok;
  }
};

struct CaseResult : Result {
  bool named = false;  // with --case
};

// Its sides are those of the whole pass, which runs only to be timed.
struct WorkloadResult : Result {
  std::string name;
  std::vector<Use> uses;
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
  };
  std::optional<Fault> fault;        // it did not build, or died on loading
  std::optional<std::int64_t> size;  // of the library's file, in bytes
};

struct NotTested {
  std::string what, reason;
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

  // Throws std::out_of_range if there is none.
  [[nodiscard]] const CaseResult& find_case(const std::string& id) const;
  // The share of the timing pass that was spent inside timed blocks.
  [[nodiscard]] std::optional<double> kernel_share() const;
};

// One comparison at several ISAs or thread counts.
struct Sweep {
  Verdict verdict = Verdict::undecided;
  std::vector<Report> reports;
};

// "1.23× (1.20–1.26)", with what there is of it.
[[nodiscard]] std::string speedup_text(const Speed& speed);
// "jit:avx2 → brgconv:avx2", or the one name if it did not change.
[[nodiscard]] std::string implementation_text(const Sides<Side>& sides);

}  // namespace upgate::core
