#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/config/upgrades.hpp"
#include "core/report/search.hpp"

// All that is said about one upgrade: its reports, and what the branch policy makes of its pins.
namespace upgate::core {

// What the branch policy has to say. As a verdict, a warning is a pass, a refusal fails, and a rule
// that refuses and could not be checked is undecided.
struct Remark {
  std::string id;  // the rule's key
  Verdict verdict = Verdict::pass;
  std::string summary;
  std::vector<std::string> details;
  std::string accepted;

  static void json_fields(auto& self, auto& json) {
    json("id", self.id);
    json("verdict", self.verdict);
    json("summary", self.summary);
    json("details", self.details);
  }
};

// One comparison on one target.
struct Outcome {
  std::string name, target;  // the name tells it from others on that target
  std::optional<Report> report;
  std::string obstacle;              // why there will be no report; empty while one may come
  std::string pin, run;              // each differs whenever the versions do, or the job
  bool is_obstacle_private = false;  // it is an error that may quote a private workload

  // Empty while it is open.
  [[nodiscard]] std::optional<Verdict> verdict() const {
    if (report) return report->verdict;
    return obstacle.empty() ? std::nullopt : std::optional(Verdict::undecided);
  }
};

// A search that was asked for. While it is open, it has no result and no obstacle.
struct Inquiry {
  std::string job;  // the outcome that it follows, if any
  std::optional<Bisection> bisection;
  std::optional<Recommendation> recommendation;
  std::string obstacle, link;
};

struct Upgrade {
  std::string file;  // empty if the versions were given directly
  Sides<std::string> versions;
};

struct Review {
  std::optional<Verdict> verdict;  // empty while it is open
  std::string base, commit;        // the branch that it is for, and the commit that was judged
  std::vector<Upgrade> subjects;
  std::vector<Outcome> outcomes;
  std::vector<Remark> remarks;
  std::vector<NotTested> not_tested;         // beside the reports' own
  std::vector<std::string> not_run;          // declared workloads that no job could be given
  std::string problem;                       // why nothing was started
  Strictness api_changes = Strictness::off;  // on a release branch, they are no fix
  std::string link;                          // to the full report
  std::string bot;                           // its name, if it takes commands
  std::vector<Inquiry> inquiries;            // they have no part in the verdict
};

}  // namespace upgate::core
