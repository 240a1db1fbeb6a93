#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/config/upgrades.hpp"
#include "core/report/search.hpp"

// A review of one upgrade: its reports, and the branch policy's remarks on its pins.
namespace upgate::core {

// The result of one rule of the branch policy. A warning has the verdict pass, and a refusal fail.
// A refusing rule that could not be checked is undecided.
struct Remark {
  std::string id;  // the rule's key
  Verdict verdict = Verdict::pass;
  std::string summary;
  Strings details;
  std::string accepted;

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, id, verdict, summary, details);
  }
};

// One comparison on one target.
struct Outcome {
  std::string name, target;  // the name is unique among the target's outcomes
  std::optional<Report> report;
  std::string obstacle;              // why no report will come; empty while one may
  std::string pin, run;              // `pin` identifies the versions, and `run` the job
  bool is_obstacle_private = false;  // the obstacle may quote a private workload

  // Empty while the job is queued or running.
  [[nodiscard]] std::optional<Verdict> verdict() const {
    if (report) return report->verdict;
    return obstacle.empty() ? std::nullopt : std::optional(Verdict::undecided);
  }
};

// The outcomes that have a report, each with its report.
[[nodiscard]] inline auto reported(std::span<const Outcome> outcomes) {
  std::vector<std::pair<const Outcome&, const Report&>> found;
  for (const auto& outcome : outcomes) {
    if (outcome.report) found.emplace_back(outcome, *outcome.report);
  }
  return found;
}

// A search that someone asked for. While it is queued or running, it has no result and no obstacle.
struct Inquiry {
  std::string job;  // the name of the outcome that the search follows, if any
  std::optional<Bisection> bisection;
  std::optional<Recommendation> recommendation;
  std::string obstacle, link;
};

struct Upgrade {
  std::string file;  // empty if the versions were given directly
  Sides<std::string> versions;

  static void json_fields(auto& self, auto& json) {
    json.nullable("file", self.file);
    Sides<std::string>::json_fields(self.versions, json);
  }
};

struct Review {
  std::optional<Verdict> verdict;  // empty while it depends on an unfinished job
  std::string base, commit;        // the target branch, and the commit that was judged
  std::vector<Upgrade> subjects;
  std::vector<Outcome> outcomes;
  std::vector<Remark> remarks;
  std::vector<NotTested> not_tested;         // in addition to the reports' own
  Strings not_run;                           // declared workloads that no job could be given
  std::string problem;                       // why nothing was started
  Strictness api_changes = Strictness::off;  // what a change of the API does on a release branch
  std::string link;                          // to the full report
  std::string bot;                           // the bot's name, if it takes commands
  std::vector<Inquiry> inquiries;            // these never affect the verdict
};

// Fail, else undecided, else pass.
[[nodiscard]] Verdict worst_verdict(const std::vector<Report>& reports);

// Adds an outcome for each report. If there are several, each name gets the ISA and thread count.
void add_outcomes(Review& review, const Outcome& common, std::vector<Report> reports);

// The review of one comparison or sweep, with the worst of its verdicts. There must be a report.
[[nodiscard]] Review review_of(std::vector<Report> reports);

struct SavedReview {
  Review review;
  bool is_single_report = false;  // the file held one report, and no list of them
};

// Reads what `compare` or `submit --wait` wrote with --json. Throws InputError.
[[nodiscard]] SavedReview parse_review(const std::string& json);

}  // namespace upgate::core
