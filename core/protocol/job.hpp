#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/config/target.hpp"
#include "core/sides.hpp"
#include "util/time.hpp"

// What passes between a client, the server and a runner. Each parse throws InputError.
namespace upgate::core {

enum class Task { compare, bisect, recommend };
[[nodiscard]] const char* name_of(Task task);

// A comparison or a search as the API is asked for it.
struct Submission {
  Sides<std::string> specs, acls;
  std::vector<std::string> workloads, cases, targets, cmake_options;
  std::string isa;
  int threads = 0;
  std::optional<util::Seconds> budget;
  bool is_timed = true;
  std::string nightly;     // the repository whose main branch it is a nightly run of
  std::string attachment;  // its id. A runner too old to know this field refuses the job

  // A search has one target, and its `specs` are the first and the last of its versions.
  Task task = Task::compare;
  std::vector<std::string> versions, required;
  bool stops_at_releases = false, takes_unreleased = false;
};
// Each takes the fields that the API does for that task.
[[nodiscard]] Submission parse_submission(std::string_view json);
[[nodiscard]] Submission parse_search(std::string_view json, Task task);
// What to_json wrote.
[[nodiscard]] Submission parse_stored(std::string_view json);
[[nodiscard]] std::string to_json(const Submission& submission);

struct PatchFile {
  std::string path, text;
};
// By its text, under any path.
[[nodiscard]] bool has_patch(const std::vector<PatchFile>& patches, const PatchFile& patch);

struct Patches {
  std::vector<PatchFile> of_onednn, of_acl;
};

// What a pull request's or a nightly's comparison takes from the repository. The API takes none.
struct Attachment {
  Sides<Patches> patches;
  std::string config;  // the base branch's upgate.toml; it amends the policy
  std::map<std::string, std::string> workloads;  // saved ones, by their names there
  std::vector<std::string> versions;  // if set, what reproducers have in place of the specs
};
[[nodiscard]] Attachment parse_attachment(std::string_view json);
[[nodiscard]] std::string to_json(const Attachment& attachment);

// The submission's ISA is for the targets that are not AArch64's. Empty: the best there is.
[[nodiscard]] std::string isa_on(const Target& target, const Submission& submission);

// What a runner advertises.
struct RunnerFacts {
  std::string id;  // outlives its process, as its unsent report does
  std::string name, architecture, cpu;
  std::vector<std::string> isas, labels;
  bool emulates = false;  // AArch64
  bool is_sandboxed = false;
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

struct Abandonment {
  Cause cause{};
  std::string reason;
};
[[nodiscard]] Abandonment parse_release(std::string_view json);
[[nodiscard]] std::string to_json(const Abandonment& release);

// The files of a job, beside its traces and logs. The private ones exist only if they say more.
namespace job_files {
inline constexpr std::string_view report = "report.json", text = "report.txt";
inline constexpr std::string_view private_report = "private.json", private_text = "private.txt";
inline constexpr std::size_t largest = 64U << 20U, largest_packed = 16U << 20U;
}  // namespace job_files

}  // namespace upgate::core
