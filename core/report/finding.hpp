#pragma once
#include <array>
#include <optional>
#include <string>
#include <vector>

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
enum class Origin { introduced, fixed, pre_existing, flaky };  // "introduced" reads "new"

// What is known of a crash, a hang or a wrong result.
struct Symptom {
  std::string name;    // a signal such as "SIGSEGV", "hang", or what protocol::Outcome has
  std::string step;    // "create", "reorder", "execute", "check" or "exit"
  std::string kernel;  // the JIT kernel that it was in
  std::vector<std::string> backtrace;
  std::vector<std::string> trace;  // the last that the library printed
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
};

}  // namespace upgate::core
