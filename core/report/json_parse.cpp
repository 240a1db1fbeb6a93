// Reads stored reports and searches.
#include <unordered_set>

#include "core/json/reader.hpp"
#include "core/report/groups.hpp"
#include "core/report/reach.hpp"
#include "util/text.hpp"

namespace upgate::core {
namespace {

util::InputError unreadable(const std::string& cause) {
  return util::InputError{"the report cannot be read: " + cause};
}

// `complete` restores what the value's json_fields cannot.
template <class Value>
Value parse(const std::string& text, void (*complete)(Value&, const json::Reader&)) {
  try {
    simdjson::dom::parser parser;
    const json::Reader json(parser.parse(text).value());
    Value value;
    Value::json_fields(value, json);
    complete(value, json);
    return value;
  } catch (const simdjson::simdjson_error& error) {
    throw unreadable(error.what());
  }
}

void need_verdict(auto& /*value*/, const json::Reader& json) {
  std::optional<Verdict> verdict;
  json("verdict", verdict);
  if (!verdict) throw unreadable("it has no verdict");
}

// Format 1 may have only the doubts' sentence, or not even that.
void migrate_doubts(Report& report, const json::Reader& json) {
  std::string sentence = json.has("doubt") ? "" : "an older upgate made the report; run it again";
  json("doubt", sentence);
  if (!sentence.empty()) report.doubts = {{sentence}};
}

// In format 1, a doubt may quote a caveat without naming it in "caveat".
void migrate_caveats(Report& report) {
  for (auto& doubt : report.doubts) {
    for (const auto& caveat : report.caveats) {
      if (doubt.caveat.empty() && util::contains(doubt.reason, caveat)) doubt.caveat = caveat;
    }
  }
}

void mark_suite_cases(Report& report) {
  std::unordered_set<std::string_view> of_suite;
  for (const bool is_suite : {true, false}) {
    for (const auto& workload : report.workloads) {
      if (workload.is_suite != is_suite) continue;
      for (const auto& use : workload.uses) {
        if (is_suite) of_suite.insert(use.case_id);
        if (!is_suite) of_suite.erase(use.case_id);
      }
    }
  }
  for (auto& result : report.cases) result.of_suite = !result.named && of_suite.contains(result.id);
}

// Format 1 may tell why a case was refused only in words.
void migrate_refusal(Side& side) {
  using protocol::Refusal;
  if (side.status != Status::unsupported || side.refusal) return;
  const auto says = [&](const char* words) { return util::contains(side.detail, words); };
  side.refusal = says("this build")      ? Refusal::not_built
                 : says("unimplemented") ? Refusal::unimplemented
                 : says("this version")  ? Refusal::missing
                                         : Refusal::invalid;
}

// Format 1 may lack "timed". A command that should have been timed has a speed or a doubt.
void migrate_untimed_commands(Report& report) {
  for (auto& workload : report.workloads) {
    auto& command = workload.facts.command;
    const auto is_about_it = [&](auto& doubt) { return util::has(doubt.subjects, workload.name); };
    if (command && report.timing && workload.ran_on_both() && !workload.speed.change &&
        std::ranges::none_of(report.doubts, is_about_it) && report.verdict == Verdict::pass)
      command->is_timed = false;
  }
}

// Format 1 may lack the findings' reach and numbers.
void migrate_findings(Report& report) {
  const auto lacks_number = [](auto& each) {
    return each.number == 0 && each.kind != Kind::faster;
  };
  if (std::ranges::none_of(report.findings, lacks_number)) return;
  find_reach(report, report.findings);
  mark_affected_workloads(report);
  number_findings(report);
}

// Later code looks cases up by these ids.
void need_cases(const Report& report) try {
  for (const auto& workload : report.workloads) {
    for (const auto& use : workload.uses) (void)report.find_case(use.case_id);
  }
  for (const auto& finding : report.findings) {
    if (!finding.targets.empty()) continue;
    if (!finding.case_id.empty()) (void)report.find_case(finding.case_id);
    for (const auto& id : finding.cases) (void)report.find_case(id);
  }
} catch (const std::out_of_range&) {
  throw unreadable("it refers to a case that it does not have");
}

void complete_report(Report& report, const json::Reader& json) {
  need_verdict(report, json);
  need_cases(report);
  if (!json.has("doubts")) migrate_doubts(report, json);
  migrate_caveats(report);
  mark_suite_cases(report);
  for (auto& result : report.cases) {
    for (const auto which : both) migrate_refusal(result.sides[which]);
  }
  migrate_untimed_commands(report);
  migrate_findings(report);
}

void whole_report(Report& report, const json::Reader& json) {
  Report::json_fields(report, json);
  complete_report(report, json);
}

// A job of `compare --repo` or of the API.
struct SavedJob {
  std::string name, target, state, reason;
  bool is_private = false;

  static void json_fields(auto& self, auto& json) {
    UPGATE_FIELDS(json, name, target, state, reason);
    json("private", self.is_private);
  }
};

// Reports are in the order of the jobs that are done.
void add_jobs(const std::vector<SavedJob>& jobs, std::vector<Report> reports, Review& review) {
  if (std::ranges::count(jobs, "done", &SavedJob::state) != std::ssize(reports))
    throw unreadable("its jobs and its reports do not match");
  for (auto report = reports.begin(); const auto& job : jobs) {
    auto& outcome =
        review.outcomes.emplace_back(job.name.empty() ? job.target : job.name, job.target);
    outcome.is_obstacle_private = job.is_private && job.state != "done";
    if (job.state == "done") {
      outcome.report = std::move(*report++);
    } else if (job.state != "queued" && job.state != "running") {
      outcome.obstacle = job.reason.empty() ? "it was cancelled" : job.reason;
    }
  }
}

void read_review(Review& review, const json::Reader& json) {
  json("verdict", review.verdict);
  json("problem", review.problem);
  json("not_run", review.not_run);
  json("not_tested", review.not_tested);
  json("branch_policy", review.remarks);
  json("versions", review.subjects);
  std::vector<Report> reports;
  json("reports", reports, whole_report);
  if (json.has("jobs")) {
    std::vector<SavedJob> jobs;
    json("jobs", jobs);
    add_jobs(jobs, std::move(reports), review);
    if (json.has("baseline")) Upgrade::json_fields(review.subjects.emplace_back(), json);
    return;
  }
  if (reports.empty() && !json.has("pins")) throw unreadable("it has no report");
  if (!reports.empty()) {
    auto sweep = review_of(std::move(reports));
    review.subjects = sweep.subjects;
    review.outcomes = std::move(sweep.outcomes);
  }
  // In format 1, `compare --repo` may not list its jobs. One that did not run left no trace.
  if (json.has("pins") && review.verdict != Verdict::pass)
    review.not_run = {"any job that this older file does not list"};
}

// Tells a single report from the other shapes.
struct SavedFile : SavedReview {
  static void json_fields(SavedFile& self, const json::Reader& json) {
    if (json.has("reports")) return read_review(self.review, json);
    if (!json.has("findings")) throw unreadable("it is not the report of a comparison");
    std::vector<Report> reports(1);
    whole_report(reports[0], json);
    self.review = review_of(std::move(reports));
    self.is_single_report = true;
  }
};

}  // namespace

Report parse_report(const std::string& json) { return parse<Report>(json, complete_report); }

SavedReview parse_review(const std::string& json) {
  auto file = parse<SavedFile>(json, [](auto&, auto&) {});
  return {std::move(file.review), file.is_single_report};
}

Bisection parse_bisection(const std::string& json) { return parse<Bisection>(json, need_verdict); }

Recommendation parse_recommendation(const std::string& json) {
  return parse<Recommendation>(json, [](Recommendation& found, const json::Reader& json) {
    need_verdict(found, json);
    std::optional<Tried> recommended;
    json("recommended", recommended);
    for (std::size_t index = 0; const auto& choice : found.choices) {
      if (choice.cells.size() != found.subjects.size()) throw unreadable("its matrix has gaps");
      if (choice.install == recommended) found.chosen = index;
      ++index;
    }
  });
}

std::optional<CaseResult> parse_case_result(std::string json, const std::string& id) {
  try {
    json.reserve(json.size() + simdjson::SIMDJSON_PADDING);
    simdjson::ondemand::parser skimmer;
    simdjson::ondemand::document report = skimmer.iterate(json);
    for (simdjson::ondemand::object each : report["cases"]) {
      if (each["id"].get_string().value() != id) continue;
      (void)each.reset().value();
      return parse<CaseResult>(std::string(each.raw_json().value()), [](auto&, auto&) {});
    }
    return std::nullopt;
  } catch (const simdjson::simdjson_error& error) {
    throw unreadable(error.what());
  }
}

}  // namespace upgate::core
