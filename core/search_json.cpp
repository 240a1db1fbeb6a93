// The JSON forms of core/search.hpp.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/json_values.hpp"
#include "core/search.hpp"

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

template <class Enum>
Enum named(const Json& json, const char* key, Enum last) {
  const auto written = json.at(key).get<std::string>();
  for (int index = 0; index <= static_cast<int>(last); ++index) {
    if (written == name_of(static_cast<Enum>(index))) return static_cast<Enum>(index);
  }
  throw InputError(fmt::format("the result has the unknown word '{:.40}'", written));
}

template <class Read>
auto all_of_key(const Json& json, const char* key, const Read& read) {
  std::vector<std::invoke_result_t<Read, Json>> values;
  for (const auto& each : json.value(key, Json::array())) values.push_back(read(each));
  return values;
}

Tried tried_in(const Json& json) {
  return {json.at("spec"), json.value("version", ""), json.value("commit", ""),
          json.value("sha256", ""), json.value("extras", "")};
}

NotTested note_in(const Json& json) { return {json.at("what"), json.at("reason")}; }

Speed speed_in(const Json& json) {
  Speed speed;
  if (json.contains("speed")) speed.change = named(json, "speed", Change::inconclusive);
  if (json.contains("speedup")) speed.speedup = json["speedup"].get<double>();
  if (json.contains("interval")) speed.interval = {json["interval"].at(0), json["interval"].at(1)};
  return speed;
}

Transition transition_in(const Json& json) {
  Transition change{.finding = {.kind = named(json, "kind", Kind::faster),
                                .origin = named(json, "origin", Origin::flaky),
                                .workload = json.value("workload", ""),
                                .case_id = json.value("case", ""),
                                .summary = json.value("summary", ""),
                                .reproducer = json.value("reproducer", "")},
                    .ends = {tried_in(json.at("before")), tried_in(json.at("after"))},
                    .commit_count = json.value("commit_count", std::size_t{}),
                    .commits = all_of_key(json, "commits",
                                          [](const Json& each) {
                                            return Commit{each.at("commit"), each.at("subject"),
                                                          each.at("dropped")};
                                          }),
                    .limit = json.value("limit", ""),
                    .next = json.value("next", ""),
                    .is_private = json.value("private", false),
                    .shrunk = json.value("shrunk", ""),
                    .bug_report = json.value("bug_report", "")};
  if (json.contains("releases")) change.releases = {json["releases"].at(0), json["releases"].at(1)};
  return change;
}

Choice choice_in(const Json& json) {
  return {tried_in(json.at("install")),
          json.at("release"),
          named(json, "verdict", Verdict::undecided),
          json.at("objections"),
          json.at("fixes"),
          speed_in(json),
          all_of_key(json, "cells", [](const Json& cell) {
            return Recommendation::Cell{named(cell, "status", Status::not_run), speed_in(cell)};
          })};
}

// Null and absent are alike, so that every field has a default. No result is nested this deeply.
Json without_nulls(const Json& json, int depth = 8) {
  if (!json.is_structured()) return json;
  if (depth == 0) throw InputError("the result cannot be read: it is nested too deeply");
  Json kept(json.type());
  for (const auto& [key, value] : json.items()) {
    if (json.is_array()) kept.push_back(without_nulls(value, depth - 1));
    if (json.is_object() && !value.is_null()) kept[key] = without_nulls(value, depth - 1);
  }
  return kept;
}

template <class Search, class Read>
Search read_search(const std::string& text, const Read& read) try {
  const auto json = without_nulls(Json::parse(text));
  Search search{.verdict = named(json, "verdict", Verdict::undecided),
                .reason = json.at("reason"),
                .target = json.at("target"),
                .cpu = json.value("cpu", ""),
                .isa = json.value("isa", ""),
                .threads = json.value("threads", 0)};
  read(json, search);
  return search;
} catch (const nlohmann::json::exception& error) {
  throw InputError(fmt::format("the result cannot be read: {}", error.what()));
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

Bisection parse_bisection(const std::string& json) {
  return read_search<Bisection>(json, [](const Json& whole, Bisection& bisection) {
    bisection.changes = all_of_key(whole, "changes", transition_in);
    bisection.skipped = all_of_key(whole, "skipped", note_in);
    bisection.notes = all_of_key(whole, "notes", note_in);
    bisection.builds = whole.value("builds", std::size_t{});
    bisection.build_options = whole.value("build_options", std::vector<std::string>{});
  });
}

Recommendation parse_recommendation(const std::string& json) {
  return read_search<Recommendation>(json, [](const Json& whole, Recommendation& found) {
    found.baseline = tried_in(whole.at("baseline"));
    found.subjects = all_of_key(whole, "subjects", [](const Json& each) {
      return Recommendation::Subject{each.at("name"), each.at("required"),
                                     named(each, "baseline", Status::not_run)};
    });
    found.choices = all_of_key(whole, "versions", choice_in);
    for (std::size_t index = 0; const auto& choice : found.choices) {
      if (choice.cells.size() != found.subjects.size())
        throw InputError("the result cannot be read: its matrix has gaps");
      if (whole.contains("recommended") &&
          whole["recommended"] == whole["versions"][index]["install"])
        found.chosen = index;
      ++index;
    }
  });
}

}  // namespace upgate::core
