#include "core/report/json.hpp"

#include "core/json/writer.hpp"
#include "util/ranges.hpp"

namespace upgate::core {
namespace {
using json::Json;
using json::write;

std::string one_line(const auto& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// The part of a case that an overview has. parse_report reads it like a whole case.
void overview_fields(const CaseResult& result, json::Writer& json) {
  const auto& speed = result.speed;
  if (speed.change) Speed::json_fields(speed, json);
  json("id", result.id);
  json("named", result.named);
  json.if_set("threads", result.threads);
  json.if_set("budget_needed_seconds", speed.budget_needed);
  for (const auto which : both) {
    json(name_of(which), result.sides[which], [&](const Side& side, json::Writer& json) {
      json("status", side.status);
      json("implementation", side.implementation);
      json.if_set("created", side.is_only_created());
      json.if_set("instructions", side.instructions);
      if (speed.time) json.side("time_ns", speed.time, which);
    });
  }
}

// The names are those of the API's jobs, so that parse_review reads both alike.
void job_fields(const Outcome& outcome, json::Writer& json) {
  json("name", outcome.name);
  json("target", outcome.target);
  json("state", std::string(outcome.report ? "done" : "not-run"));
  json.nullable("reason", outcome.report ? outcome.report->reason : outcome.obstacle);
  json("private", outcome.is_obstacle_private);
}

void move_fields(const Move& move, json::Writer& json) {
  const auto paths = [](const std::vector<PatchFile>& patches) {
    return util::map(patches, &PatchFile::path);
  };
  json("file", move.candidate.file);
  json("name", move.candidate.name);
  for (const auto which : both) json.nullable(name_of(which), move[which].spec);
  for (const auto which : both) {
    const std::string side = name_of(which);
    json(side + "_patches", paths(move[which].patches.of_onednn));
    json.nullable(side + "_acl", move[which].acl);
    json(side + "_acl_patches", paths(move[which].patches.of_acl));
  }
  json("cmake_options", move.candidate.options);
  json("baseline_cmake_options", move.baseline.options);
  json("default_cmake_options", move.candidate.defaults);
  json.nullable("architecture", move.candidate.architecture);
  json("targets", move.candidate.targets);
  json.nullable("problem", obstacle_of(move));
}

}  // namespace

std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string json_line(const nlohmann::json& value) { return one_line(value); }

std::string to_json(const Report& report) { return json_text(write(report)); }
std::string to_json(const ApiChanges& api) { return json_text(write(api)); }
std::string to_json(const Sweep& sweep) { return json_text(write(sweep)); }
std::string to_json(const Calibration& calibration) { return json_text(write(calibration)); }
std::string to_json(const Bisection& bisection) { return json_text(write(bisection)); }
std::string to_json(const Recommendation& found) { return json_text(write(found)); }
std::string to_json(const BugReport& bug) { return json_text(write(bug)); }

std::string to_compact_json(const Report& report) { return one_line(write(report)); }

std::string overview_json(const Report& report) {
  json::Writer json;
  Report::json_fields(report, json, overview_fields);
  return one_line(json.object);
}

std::string to_json(const PinChanges& changes) {
  return json_text({{"pins", write(changes.moved, move_fields)}});
}

std::string json_of_review(const Review& review, const std::optional<PinChanges>& changes) {
  json::Writer json;
  json("verdict", review.verdict.value_or(Verdict::undecided));
  json.nullable("problem", review.problem);
  if (changes) json("pins", changes->moved, move_fields);
  json("versions", review.subjects);
  json("jobs", review.outcomes, job_fields);
  json.if_set("not_run", review.not_run);
  json("branch_policy", review.remarks);
  json("not_tested", review.not_tested);
  auto& reports = json.object["reports"] = Json::array();
  for (const auto& [outcome, report] : reported(review.outcomes)) reports.push_back(write(report));
  return json_text(json.object);
}

std::string to_json(const Workload& workload) {
  // A log of many calls can go past any integer.
  constexpr double largest_whole = 0x1p62;
  const double products = multiply_adds(workload);
  const auto uses = uses_of(workload);
  json::Writer json;
  json("name", workload.name);
  json("id", workload.id);
  json.object["multiply_adds"] =
      products < largest_whole ? Json(static_cast<std::int64_t>(products)) : Json(products);
  contents_fields(uses, workload.facts, json);
  return json_text(json.object);
}

}  // namespace upgate::core
