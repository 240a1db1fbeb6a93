#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/report/report.hpp"

// The results of searches over many versions: where something changed, and which version to take.
namespace upgate::core {

// A version that was loaded, named as the user named it.
struct Tried {
  std::string spec, version, commit, sha256;
  std::string extras;  // such as "2 patches, ACL v52.4.0"

  // Such as "debian:trixie (3.7.2)". A commit is cut short, and loses its repository.
  [[nodiscard]] std::string text() const;
  bool operator==(const Tried&) const = default;
};

struct Commit {
  std::string id, subject;
  bool is_dropped = false;  // only the baseline's branch has it: the change is its absence
};

// A finding, and the two nearest versions whose own comparison shows it.
struct Transition {
  static constexpr std::size_t most_listed = 20;

  Finding finding;
  Sides<Tried> ends;
  std::optional<Sides<std::string>> releases;  // where it was placed before commits were searched
  std::size_t commit_count = 0;                // between the ends; 0 if they were not searched
  std::vector<Commit> commits;                 // the first of them
  std::string limit;                           // why it is only a range; empty if it is not
  std::string next;                            // a command that would narrow it
  bool is_private = false;
  std::string shrunk, bug_report;  // the smallest case, and its report's file; empty without one

  [[nodiscard]] const Commit* culprit() const {
    return commit_count == 1 && commits.size() == 1 ? commits.data() : nullptr;
  }
};

// All that upstream asks for in a report.
struct BugReport {
  Report report;  // of the smallest case; its baseline is the candidate too if none is good
  Finding finding;
  Sides<Tried> ends;
  std::optional<Commit> culprit;
  std::string original;  // the case before it was shrunk
  int attempts = 0;
  bool is_smallest = true;  // false if time ran out, or it is a matter of speed

  std::string system;
  std::string source;  // of the standalone program; empty if there is none
  // What that program did with each version; empty where it was not run.
  struct Run {
    bool has_failed = false;
    std::string text;
  };
  Sides<std::optional<Run>> runs;
  std::string caveat;  // why the program does not prove the bug; empty if it does

  [[nodiscard]] bool has_good_version() const { return finding.origin == Origin::introduced; }
};

struct Bisection {
  Verdict verdict = Verdict::undecided;  // pass: every change is placed
  std::string reason;
  std::string target = "native";
  std::string cpu, isa;
  int threads = 0;
  std::vector<Transition> changes;  // worst first
  std::vector<NotTested> skipped;   // unusable versions
  std::vector<NotTested> notes;
  std::size_t builds = 0;                  // git: versions, with those that failed or were cached
  std::vector<std::string> build_options;  // that leave out what is not needed
  std::vector<BugReport> bug_reports;      // not stored; the first is "bug-1.md"
};

struct Recommendation {
  // A workload or a named case.
  struct Subject {
    std::string name;
    bool is_required = false;
    Status on_baseline = Status::not_run;
  };
  struct Cell {
    Status status = Status::not_run;
    Speed speed;
  };
  struct Choice {
    Tried install;
    bool is_release = false;
    Verdict verdict = Verdict::undecided;  // of moving to it
    std::vector<std::string> objections;   // none if it could be taken
    std::size_t fixes = 0;                 // of named cases
    Speed speed;                           // over all that the choice goes by
    std::vector<Cell> cells;               // one for each subject
  };

  Verdict verdict = Verdict::undecided;  // fail: there is none to take
  std::string reason;
  std::string target = "native";
  std::string cpu, isa;
  int threads = 0;
  Tried baseline;
  std::vector<Subject> subjects;
  std::vector<Choice> choices;
  std::optional<std::size_t> chosen;
};

// Without the cases of private workloads.
[[nodiscard]] Bisection public_part(Bisection bisection);

// Fields may be added, and never renamed or removed. Each parse throws InputError.
[[nodiscard]] std::string to_json(const Bisection& bisection);
[[nodiscard]] std::string to_json(const Recommendation& recommendation);
[[nodiscard]] std::string to_json(const BugReport& bug);
[[nodiscard]] Bisection parse_bisection(const std::string& json);
[[nodiscard]] Recommendation parse_recommendation(const std::string& json);

}  // namespace upgate::core
