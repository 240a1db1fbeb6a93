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

  static void json_fields(auto& self, auto& json) {
    json("spec", self.spec);
    UPGATE_FIELDS(json.nullable, version, commit, sha256, extras);
  }
};

struct Commit {
  std::string id, subject;
  bool is_dropped = false;  // only the baseline's branch has it: the change is its absence

  static void json_fields(auto& self, auto& json) {
    json("commit", self.id);
    json("subject", self.subject);
    json("dropped", self.is_dropped);
  }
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

  static void json_fields(auto& self, auto& json) {
    json.nullable("case", self.finding.case_id);
    json("kind", self.finding.kind);
    json("origin", self.finding.origin);
    json("before", self.ends.baseline);
    json("after", self.ends.candidate);
    json.nullable("workload", self.finding.workload);
    json("cases", self.finding.cases);
    json("summary", self.finding.summary);
    json("growth", self.finding.growth);
    json("releases", self.releases, json::as_array);
    json.derived("culprit", self.culprit() ? std::optional(*self.culprit()) : std::nullopt);
    json.nullable("commit_count", self.commit_count);
    json("commits", self.commits);
    json.nullable("limit", self.limit);
    json.nullable("reproducer", self.finding.reproducer);
    json.nullable("next", self.next);
    json("private", self.is_private);
    UPGATE_FIELDS(json.nullable, shrunk, bug_report);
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

    static void json_fields(auto& self, auto& json) {
      json("failed", self.has_failed);
      json("output", self.text);
    }
  };
  Sides<std::optional<Run>> runs;
  std::string caveat;  // why the program does not prove the bug; empty if it does

  [[nodiscard]] bool has_good_version() const { return finding.origin == Origin::introduced; }

  static void json_fields(auto& self, auto& json) {
    json.derived("format", 1);
    json("case", self.original);
    json("shrunk", self.finding.case_id);
    json("smallest", self.is_smallest);
    json("attempts", self.attempts);
    json("kind", self.finding.kind);
    json("summary", self.finding.summary);
    json.derived("good",
                 self.has_good_version() ? std::optional(self.ends.baseline) : std::nullopt);
    json("bad", self.ends.candidate);
    json("benchdnn", self.finding.benchdnn);
    json("program", self, [](auto& self, auto& json) {
      json("good", self.runs.baseline);
      json("bad", self.runs.candidate);
      json.nullable("caveat", self.caveat);
    });
  }
};

// The JSON fields that a bisection and a recommendation start with.
void search_fields(auto& self, auto& json) {
  json.derived("format", 1);
  UPGATE_FIELDS(json, verdict, reason, target, cpu);
  json.nullable("isa", self.isa);
  json("threads", self.threads);
}

struct Bisection {
  Verdict verdict = Verdict::undecided;  // pass: every change is placed
  std::string reason;
  std::string target = "native";
  std::string cpu, isa;
  int threads = 0;
  std::vector<Transition> changes;  // worst first
  std::vector<NotTested> skipped;   // unusable versions
  std::vector<NotTested> notes;
  std::size_t builds = 0;              // git: versions, with those that failed or were cached
  Strings build_options;               // that leave out what is not needed
  std::vector<BugReport> bug_reports;  // stored as files; the first is "bug-1.md"

  static void json_fields(auto& self, auto& json) {
    search_fields(self, json);
    UPGATE_FIELDS(json, changes, skipped, notes, builds, build_options);
    json.unstored(self.bug_reports);
  }
};

struct Recommendation {
  // A workload or a named case.
  struct Subject {
    std::string name;
    bool is_required = false;
    Status on_baseline = Status::not_run;

    static void json_fields(auto& self, auto& json) {
      json("name", self.name);
      json("required", self.is_required);
      json("baseline", self.on_baseline);
    }
  };
  struct Cell {
    Status status = Status::not_run;
    Speed speed;

    static void json_fields(auto& self, auto& json) {
      Speed::json_fields(self.speed, json);
      json("status", self.status);
    }
  };
  struct Choice {
    Tried install;
    bool is_release = false;
    Verdict verdict = Verdict::undecided;  // of moving to it
    Strings objections;                    // none if it could be taken
    std::size_t fixes = 0;                 // of named cases
    Speed speed;                           // over all that the choice goes by
    std::vector<Cell> cells;               // one for each subject

    static void json_fields(auto& self, auto& json) {
      json("install", self.install);
      json("release", self.is_release);
      UPGATE_FIELDS(json, verdict, objections, fixes);
      Speed::json_fields(self.speed, json);
      json("cells", self.cells);
    }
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
  std::vector<NotTested> skipped;  // versions that do not exist

  static void json_fields(auto& self, auto& json) {
    search_fields(self, json);
    json("baseline", self.baseline);
    // parse_recommendation finds `chosen` again by this.
    json.derived("recommended",
                 self.chosen ? std::optional(self.choices.at(*self.chosen).install) : std::nullopt);
    json("subjects", self.subjects);
    json("versions", self.choices);
    json.if_set("skipped", self.skipped);
  }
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
