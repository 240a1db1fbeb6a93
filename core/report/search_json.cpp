// Writes the JSON forms of core/report/search.hpp; stored.cpp reads them.
#include <nlohmann/json.hpp>

#include "core/report/json.hpp"
#include "core/report/json_values.hpp"
#include "core/report/search.hpp"

namespace upgate::core {
namespace {
using namespace json_values;
using Choice = Recommendation::Choice;

Json tried_json(const Tried& tried) {
  return {{"spec", tried.spec},
          {"version", or_null(tried.version)},
          {"commit", or_null(tried.commit)},
          {"sha256", or_null(tried.sha256)},
          {"extras", or_null(tried.extras)}};
}

Json commit_json(const Commit& commit) {
  return {{"commit", commit.id}, {"subject", commit.subject}, {"dropped", commit.is_dropped}};
}

Json transition_json(const Transition& change) {
  const auto& finding = change.finding;
  const auto* culprit = change.culprit();
  return {{"case", or_null(finding.case_id)},
          {"kind", name_of(finding.kind)},
          {"origin", name_of(finding.origin)},
          {"before", tried_json(change.ends.baseline)},
          {"after", tried_json(change.ends.candidate)},
          {"workload", or_null(finding.workload)},
          {"cases", finding.cases},
          {"summary", finding.summary},
          {"growth", or_null(finding.growth)},
          {"releases", or_null(change.releases,
                               [](auto& ends) { return Json{ends.baseline, ends.candidate}; })},
          {"culprit", culprit != nullptr ? commit_json(*culprit) : Json()},
          {"commit_count", change.commit_count > 0 ? Json(change.commit_count) : Json()},
          {"commits", list(change.commits, commit_json)},
          {"limit", or_null(change.limit)},
          {"reproducer", or_null(finding.reproducer)},
          {"next", or_null(change.next)},
          {"private", change.is_private},
          {"shrunk", or_null(change.shrunk)},
          {"bug_report", or_null(change.bug_report)}};
}

Json choice_json(const Choice& choice) {
  Json json{{"install", tried_json(choice.install)},
            {"release", choice.is_release},
            {"verdict", name_of(choice.verdict)},
            {"objections", choice.objections},
            {"fixes", choice.fixes}};
  json.update(speed_json(choice.speed));
  json["cells"] = list(choice.cells, [](const Recommendation::Cell& cell) {
    auto own = speed_json(cell.speed);
    own["status"] = name_of(cell.status);
    return own;
  });
  return json;
}

template <class Search>
Json head_json(const Search& search) {
  return {{"format", 1},
          {"verdict", name_of(search.verdict)},
          {"reason", search.reason},
          {"target", search.target},
          {"cpu", search.cpu},
          {"isa", or_null(search.isa)},
          {"threads", search.threads}};
}

}  // namespace

std::string to_json(const Bisection& bisection) {
  auto json = head_json(bisection);
  json.update({{"changes", list(bisection.changes, transition_json)},
               {"skipped", list(bisection.skipped, not_tested_json)},
               {"notes", list(bisection.notes, not_tested_json)},
               {"builds", bisection.builds},
               {"build_options", bisection.build_options}});
  return json_text(json);
}

std::string to_json(const Recommendation& recommendation) {
  const auto& choices = recommendation.choices;
  auto json = head_json(recommendation);
  json.update(
      {{"baseline", tried_json(recommendation.baseline)},
       {"recommended", or_null(recommendation.chosen,
                               [&](auto index) { return tried_json(choices.at(index).install); })},
       {"subjects", list(recommendation.subjects,
                         [](auto& subject) {
                           return Json{{"name", subject.name},
                                       {"required", subject.is_required},
                                       {"baseline", name_of(subject.on_baseline)}};
                         })},
       {"versions", list(choices, choice_json)}});
  return json_text(json);
}

std::string to_json(const BugReport& bug) {
  const auto run_json = [](const BugReport::Run& run) {
    return Json{{"failed", run.has_failed}, {"output", run.text}};
  };
  return json_text({{"format", 1},
                    {"case", bug.original},
                    {"shrunk", bug.finding.case_id},
                    {"smallest", bug.is_smallest},
                    {"attempts", bug.attempts},
                    {"kind", name_of(bug.finding.kind)},
                    {"summary", bug.finding.summary},
                    {"good", bug.has_good_version() ? tried_json(bug.ends.baseline) : Json()},
                    {"bad", tried_json(bug.ends.candidate)},
                    {"benchdnn", bug.finding.benchdnn},
                    {"program",
                     {{"good", or_null(bug.runs.baseline, run_json)},
                      {"bad", or_null(bug.runs.candidate, run_json)},
                      {"caveat", or_null(bug.caveat)}}}});
}

}  // namespace upgate::core
