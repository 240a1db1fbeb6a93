#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/config/target.hpp"
#include "core/json/fields.hpp"
#include "core/versions/spec.hpp"
#include "util/time.hpp"

// What passes between a client, the server and a runner. Each parse throws InputError.
namespace upgate::core {

enum class Task { compare, bisect, recommend };
constexpr auto names_of(Task /*task*/) { return std::array{"compare", "bisect", "recommend"}; }

// A request for a comparison or a search.
struct Submission {
  static constexpr std::size_t most_revisited = 200;

  Sides<std::string> specs, acls;
  Strings workloads, cases, targets, cmake_options;
  std::string isa;
  int threads = 0;
  std::optional<util::Seconds> budget;
  bool is_timed = true;
  int seed = 0;
  std::optional<util::Seconds> exploring;
  Strings revisited;    // for a nightly: cases that earlier seeds found, and `explore` checks again
  std::string nightly;  // for a nightly run of a main branch, the repository
  std::string attachment;  // the id of its Attachment

  // A search has one target, and its `specs` are the first and the last of its versions.
  Task task = Task::compare;
  Strings versions, required;
  bool stops_at_releases = false, takes_unreleased = false;

  // The numbers are limits, which RequestBody enforces.
  static void json_fields(auto& self, auto& json) {
    json("workloads", self.workloads, 32);
    json("cases", self.cases, 2000);
    json("targets", self.targets, 16);
    json.if_set("cmake_options", self.cmake_options, 64);
    json.if_set("isa", self.isa);
    json("timing", self.is_timed);
    UPGATE_FIELDS(json.if_set, nightly, attachment, task);
    json.if_set("specs", self.versions, most_listed_versions);
    json.if_set("required", self.required, 64);
    json.if_set("releases_only", self.stops_at_releases);
    json.if_set("unreleased", self.takes_unreleased);
    json("baseline", self.specs.baseline);
    json("candidate", self.specs.candidate);
    json.if_set("baseline_acl", self.acls.baseline);
    json.if_set("candidate_acl", self.acls.candidate);
    json.if_set("threads", self.threads, std::pair(1.0, 1024.0));
    json.if_set("budget", self.budget, std::pair(0.1, 86400.0));
    json.if_set("seed", self.seed, std::pair(0.0, 2147483647.0));
    json.if_set("explore", self.exploring, std::pair(0.1, 86400.0));
    json.if_set("revisited", self.revisited, most_revisited);
  }
};
// These read a request to the API, which takes only some of the fields for each task.
[[nodiscard]] Submission parse_submission(std::string_view json);
[[nodiscard]] Submission parse_search(std::string_view json, Task task);
// Reads what to_json wrote.
[[nodiscard]] Submission parse_stored(std::string_view json);
[[nodiscard]] std::string to_json(const Submission& submission);

struct PatchFile {
  std::string path, text;
};
// Compares the texts, and ignores the paths.
[[nodiscard]] bool has_patch(const std::vector<PatchFile>& patches, const PatchFile& patch);

struct Patches {
  std::vector<PatchFile> of_onednn, of_acl;
};

// Files that the comparison of a pull request or a nightly takes from the repository. A client of
// the API cannot send these.
struct Attachment {
  Sides<Patches> patches;
  std::string config;  // the base branch's upgate.toml; it amends the policy
  std::map<std::string, std::string> workloads;  // saved workloads, by their names in `config`
  Strings versions;        // if set, reproducers show these in place of the specs
  Sides<Strings> options;  // that each pin is built with
};
[[nodiscard]] Attachment parse_attachment(std::string_view json);
[[nodiscard]] std::string to_json(const Attachment& attachment);

// The ISA that a job runs with; empty for the best one. A submission's ISA does not apply to
// AArch64.
[[nodiscard]] std::string isa_on(const Target& target, const Submission& submission);

// What a runner advertises.
struct RunnerFacts {
  std::string id;  // stays the same after a restart, so that an unsent report can be delivered
  std::string name, architecture, cpu;
  Strings isas, labels;
  bool emulates = false;  // it can run AArch64 under QEMU
  bool is_sandboxed = false;

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, id, name, architecture, cpu);
    json("isas", self.isas, 64);
    json("labels", self.labels, 64);
    json("emulates", self.emulates);
    json("sandboxed", self.is_sandboxed);
  }
};
[[nodiscard]] RunnerFacts parse_runner(std::string_view json);
[[nodiscard]] std::string to_json(const RunnerFacts& runner);

// One job, as a runner gets it.
struct Assignment {
  std::string job, lease, target;
  std::string submission;
  std::string config, config_file;             // the server's
  std::map<std::string, std::string> uploads;  // saved workloads and the attachment, by id
};
[[nodiscard]] Assignment parse_assignment(std::string_view json);
[[nodiscard]] std::string to_json(const Assignment& assignment);

// Why a job ended without a report. None of these is the candidate's fault.
enum class Cause {
  infrastructure,  // it is tried again
  input,
  time_limit,
  no_runner,
  shutdown  // of its runner; it is queued again, and no attempt is counted
};
inline constexpr std::array cause_names{"infrastructure", "input", "time-limit", "no-runner",
                                        "shutdown"};

constexpr auto names_of(Cause /*cause*/) { return cause_names; }

// A runner gives a job back without a report.
struct Abandonment {
  Cause cause{};
  std::string reason;
  bool is_public = false;  // the reason cannot quote a private workload

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, cause, reason);
    json.if_set("public", self.is_public);
  }
};
[[nodiscard]] Abandonment parse_abandonment(std::string_view json);
[[nodiscard]] std::string to_json(const Abandonment& release);

// The files of a job, beside its traces and logs. The private files exist only if they differ from
// the public ones.
namespace job_files {
inline constexpr std::string_view report = "report.json", text = "report.txt";
inline constexpr std::string_view private_report = "private.json", private_text = "private.txt";
inline constexpr std::size_t largest = 64U << 20U, largest_packed = 16U << 20U;
}  // namespace job_files

}  // namespace upgate::core
