// Reads stored reports and searches.
#include <unordered_set>

#include "core/json/reader.hpp"
#include "core/report/search.hpp"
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

}  // namespace

Report parse_report(const std::string& json) {
  return parse<Report>(json, [](Report& report, const json::Reader& json) {
    need_verdict(report, json);
    if (!json.has("doubts")) migrate_doubts(report, json);
    migrate_caveats(report);
    mark_suite_cases(report);
  });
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
