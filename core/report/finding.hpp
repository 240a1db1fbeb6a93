#pragma once
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/json/fields.hpp"

namespace upgate::core {

// Worst first.
enum class Kind {
  build,
  crash,
  wrong_result,
  timeout,
  unsupported,
  slower,
  fallback,
  memory,
  creation_time,
  first_run,
  size,
  api,
  faster
};
inline constexpr std::array kind_names{
    "build",  "crash",         "wrong-result", "timeout", "unsupported", "slower", "fallback",
    "memory", "creation-time", "first-run",    "size",    "api",         "faster"};
constexpr auto names_of(Kind /*kind*/) { return kind_names; }

enum class Origin { introduced, fixed, pre_existing, flaky };
constexpr auto names_of(Origin /*origin*/) {
  return std::array{"new", "fixed", "pre-existing", "flaky"};
}

// What is known of a crash, a hang or a wrong result.
struct Symptom {
  std::string name;    // a signal such as "SIGSEGV", "hang", or what protocol::Outcome has
  std::string step;    // "create", "reorder", "execute", "check" or "exit"
  std::string kernel;  // the JIT kernel that it was in
  std::vector<std::string> backtrace;
  std::vector<std::string> trace;  // the last that the library printed

  static void json_fields(auto& self, auto& json) {
    json("name", self.name);
    json("step", self.step);
    json.nullable("kernel", self.kernel);
    json("backtrace", self.backtrace);
    json("trace", self.trace);
  }
};

struct Finding {
  Kind kind{};
  Origin origin{};
  std::string id;  // the same in every run
  bool blocking = false;
  std::string workload, case_id, summary, reproducer;
  std::optional<double> growth;    // candidate / baseline, of a time or a size
  std::string accepted;            // the policy's reason for letting it through
  std::string cause;               // the same for findings that seem to have one
  std::vector<std::string> cases;  // all that it stands for, `case_id` first
  std::string benchdnn;            // the case as a command of upstream's
  std::string implementation;
  std::optional<Symptom> symptom;

  [[nodiscard]] const std::string& subject() const { return case_id.empty() ? workload : case_id; }
  [[nodiscard]] const std::string& cause_or_id() const { return cause.empty() ? id : cause; }
  [[nodiscard]] bool is_worse() const {
    return origin == Origin::introduced && kind != Kind::faster;
  }
  // Something does not build, does not run, or is wrong.
  [[nodiscard]] bool is_failure() const { return kind <= Kind::unsupported; }
  // By default, benchdnn only checks results.
  [[nodiscard]] const char* benchdnn_program() const {
    return is_failure() ? "benchdnn" : "benchdnn --mode=P";
  }
  [[nodiscard]] bool is_of_speed() const { return kind == Kind::slower || kind == Kind::faster; }

  static void json_fields(auto& self, auto& json) {
    json("kind", self.kind);
    json("origin", self.origin);
    json("id", self.id);
    json("blocking", self.blocking);
    json("growth", self.growth);
    json.nullable("accepted", self.accepted);
    json.nullable("workload", self.workload);
    json.nullable("case", self.case_id);
    json("summary", self.summary);
    json("reproducer", self.reproducer);
    json.nullable("benchdnn", self.benchdnn);
    json("cause", self.cause);
    json("cases", self.cases);
    json.nullable("implementation", self.implementation);
    json("symptom", self.symptom);
  }
};

}  // namespace upgate::core
