#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/case.hpp"
#include "core/config/command.hpp"
#include "core/json/fields.hpp"

// A workload: cases, how often each is called, and the calls that upgate does not replay.
namespace upgate::core {

// Calls of a case within a workload. Layers that name the same tensor share its memory.
struct Layer {
  std::string name;
  std::size_t case_index = 0;
  Strings inputs;
  std::string output;
  std::int64_t calls = 1;
  util::Milliseconds logged{};  // of all its calls; 0 without a log
  std::string implementation;   // as logged
};

enum class SkipKind {
  cpu_work,
  on_gpu,
  data_movement  // a model's operator that only moves data or computes indices
};

// The kind of an ONNX operator that has no oneDNN primitive.
[[nodiscard]] SkipKind skip_kind_of_operator(std::string_view op);
// Only for readers of stored JSON, which holds a skipped entry's reason and not its kind.
[[nodiscard]] SkipKind skip_kind_of_stored(const std::string& reason);

// Calls that a file holds and upgate does not replay.
struct Skipped {
  std::string reason;
  std::int64_t calls = 0;
  util::Milliseconds logged{};
  SkipKind kind = SkipKind::cpu_work;

  // No CPU kernel of oneDNN runs the other kinds, so a comparison misses nothing by skipping them.
  [[nodiscard]] bool is_cpu_work() const { return kind == SkipKind::cpu_work; }

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, reason, calls);
    json.nullable("logged_ms", self.logged);
    json.restored(self.kind, skip_kind_of_stored(self.reason));
  }
};

// The run that a log comes from, as far as that is known.
struct Provenance {
  std::string version, threading, isa;  // named as in InstallFacts
  // Only `workload record` measures these: the share of the run that oneDNN was working, and the
  // same without the start-up before oneDNN's first line.
  double share = 0, share_once_started = 0;

  bool operator==(const Provenance&) const = default;

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json.nullable, version, threading, isa, share, share_once_started);
  }
};

// Facts about a workload beside its cases. A built-in workload has few of them.
struct WorkloadFacts {
  // The workload has call counts but no data flow. Its time is the sum of each case's time
  // multiplied by that case's calls.
  bool is_counted = false;
  bool is_private = false;
  std::vector<Skipped> skipped;    // largest first
  Strings notes;                   // where the replay is not exactly what the file says
  Strings flags;                   // the flags that it was read with, such as --dim
  std::optional<Command> command;  // a workload with a command has no cases
  std::optional<Provenance> recorded;
  bool is_generated = false;  // its cases are drawn while it runs
};

struct Workload {
  std::string name;                // as the user gave it: "bert"
  std::string id;                  // with its defaults: "bert:f32:1"
  std::vector<cases::Case> cases;  // distinct, in order of first use
  std::vector<Layer> layers;       // one pass
  // A suite's cases stand alone, each as one layer, and only its first `timed_cases` are timed.
  bool is_suite = false;
  std::size_t timed_cases = 0;
  bool has_networks = false;  // a suite of real layers, each named after its network
  WorkloadFacts facts;
  Strings includes;  // other files that it was read from
};

// How a workload uses one of its cases.
struct Use {
  std::string case_id;
  std::int64_t calls = 0;
  std::string layer;  // the first layer that calls the case
  util::Milliseconds logged{};
  std::string implementation;
  // Of all its calls, inside a timed pass. The uses of a pass add up to its time.
  std::optional<Sides<util::Nanoseconds>> time;
  Strings networks;

  static void json_fields(auto& self, auto& json) {
    json("id", self.case_id);
    UPGATE_FIELDS(json, calls, layer);
    json.if_set("logged_ms", self.logged);
    json.if_set("implementation", self.implementation);
    json.if_set("time_ns", self.time);
    json.if_set("networks", self.networks);
  }
};

// One for each of the workload's cases.
[[nodiscard]] std::vector<Use> uses_of(const Workload& workload);
// The multiply-adds of one pass.
[[nodiscard]] double multiply_adds(const Workload& workload);

// How much of its file a workload replays.
struct Coverage {
  std::int64_t calls = 0;  // these two count both replayed and skipped calls
  util::Milliseconds logged{};
  std::optional<double> of_calls, of_time;  // the replayed shares; empty if the total is 0

  static void json_fields(auto& self, auto& json) {
    json("calls", self.of_calls);
    json("time", self.of_time);
  }
};
[[nodiscard]] Coverage coverage_of(const std::vector<Use>& uses,
                                   const std::vector<Skipped>& skipped);

// The JSON fields that a workload and its result share; see core/json/fields.hpp.
void contents_fields(auto& uses, auto& facts, auto& json) {
  json("private", facts.is_private);
  json.derived("replayed", coverage_of(uses, facts.skipped));
  json("cases", uses);
  json("skipped", facts.skipped);
  json("notes", facts.notes);
  json.if_set("recorded", facts.recorded);
}

}  // namespace upgate::core
