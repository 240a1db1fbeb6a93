#include "core/report/json.hpp"

#include "core/report/json_values.hpp"

namespace upgate::core {
namespace {
using namespace json_values;

Json install_json(const InstallFacts& install) {
  return {{"spec", install.spec},
          {"version", or_null(install.version)},
          {"commit", or_null(install.commit)},
          {"sha256", or_null(install.sha256)},
          {"origin", or_null(install.origin)},
          {"build_options", install.build_options},
          {"remedies", install.remedies},
          {"library", or_null(install.library)},
          {"size_bytes", or_null(install.size)},
          {"runtime", or_null(install.runtime)},
          {"isa", or_null(install.isa)},
          {"threads", or_null(install.threads)},
          {"trace_file", or_null(install.trace_file)}};
}

Json size_json(const protocol::BufferSize& size) {
  return {{"operand", size.operand}, {"layout", size.layout}, {"bytes", size.bytes}};
}

Json symptom_json(const Symptom& symptom) {
  return {{"name", symptom.name},
          {"step", symptom.step},
          {"kernel", or_null(symptom.kernel)},
          {"backtrace", symptom.backtrace},
          {"trace", symptom.trace}};
}

Json side_json(const Side& side) {
  return {{"status", name_of(side.status)},
          {"implementation", or_null(side.implementation)},
          {"detail", or_null(side.detail)},
          {"trace", or_null(side.trace)},
          {"peak_memory_bytes", or_null(side.peak_memory)},
          {"scratchpad_bytes", or_null(side.scratchpad)},
          {"created", side.created},
          {"checked", or_null(side.checked,
                              [](auto coverage) {
                                return std::array{"all", "sampled", "none"}.at(coverage);
                              })},
          {"launches", side.launches},
          {"failures", side.failures},
          {"buffers", list(side.sizes, size_json)},
          {"symptom", is_broken(side.status) ? symptom_json(side.symptom) : Json()}};
}

template <class Value>
Json sides_json(const Sides<Value>& values) {
  const auto each = [](const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      return or_null(value);
    } else {
      return Json(value);
    }
  };
  return {{"baseline", each(values.baseline)}, {"candidate", each(values.candidate)}};
}

Json observation_json(const Observation& observation) {
  Json json{{"baseline_ns", observation.time.baseline.count()},
            {"candidate_ns", observation.time.candidate.count()},
            {"log_ratio", observation.log_ratio}};
  if (observation.metric) json["metric"] = sides_json(*observation.metric);
  return json;
}

Json seconds_json(const std::optional<util::Seconds>& span) {
  return or_null(span, [](util::Seconds value) { return value.count(); });
}

Json result_json(const Result& result) {
  Json json{{"id", result.id}};
  json.update(speed_json(result.speed));
  json["detectable_change"] = or_null(result.speed.detectable);
  json["budget_needed_seconds"] = seconds_json(result.speed.budget_needed);
  json["creation"] = speed_json(result.creation);
  json["first_run"] = speed_json(result.first_run);
  for (const auto which : both) {
    const auto time_json = [which](const Speed& speed) {
      return or_null(speed.time, [which](const auto& time) { return time[which].count(); });
    };
    auto& side = json[name_of(which)] = side_json(result.sides[which]);
    side["time_ns"] = time_json(result.speed);
    side["creation_ns"] = time_json(result.creation);
    side["first_run_ns"] = time_json(result.first_run);
  }
  json["observations"] = list(result.observations, observation_json);
  return json;
}

Json case_json(const CaseResult& result) {
  auto json = result_json(result);
  json["threads"] = or_null(result.threads);
  json["named"] = result.named;
  json["depth"] = std::array{"timed", "checked", "probed"}.at(static_cast<int>(result.depth));
  return json;
}

Json brief_case_json(const CaseResult& result) {
  const auto& speed = result.speed;
  auto json = speed.change ? speed_json(speed) : Json::object();
  json["id"] = result.id;
  json["named"] = result.named;
  if (result.threads) json["threads"] = *result.threads;
  if (speed.budget_needed) json["budget_needed_seconds"] = speed.budget_needed->count();
  for (const auto which : both) {
    auto& side = json[name_of(which)];
    side["status"] = name_of(result.sides[which].status);
    side["implementation"] = result.sides[which].implementation;
    if (speed.time) side["time_ns"] = (*speed.time)[which].count();
  }
  return json;
}

Json logged_json(util::Milliseconds logged) {
  return logged.count() > 0 ? Json(logged.count()) : Json();
}

Json use_json(const Use& use) {
  Json json{{"id", use.case_id}, {"calls", use.calls}, {"layer", use.layer}};
  if (use.logged.count() > 0) json["logged_ms"] = use.logged.count();
  if (!use.implementation.empty()) json["implementation"] = use.implementation;
  return json;
}

Json skipped_json(const Skipped& skipped) {
  return {{"reason", skipped.reason},
          {"calls", skipped.calls},
          {"logged_ms", logged_json(skipped.logged)}};
}

Json contents_json(const std::vector<Use>& uses, const WorkloadFacts& facts) {
  const auto coverage = coverage_of(uses, facts.skipped);
  return {
      {"private", facts.is_private},
      {"replayed", {{"calls", or_null(coverage.of_calls)}, {"time", or_null(coverage.of_time)}}},
      {"cases", list(uses, use_json)},
      {"skipped", list(facts.skipped, skipped_json)},
      {"notes", facts.notes}};
}

Json kernel_json(const KernelChange& change) {
  return {{"problem", change.problem},
          {"implementation", sides_json(change.implementation)},
          {"calls", sides_json(change.calls)}};
}

Json workload_json(const WorkloadResult& workload) {
  Json json{{"name", workload.name}, {"suite", workload.is_suite}};
  json.update(result_json(workload));
  json.update(contents_json(workload.uses, workload.facts));
  if (const auto& command = workload.facts.command) {
    json["command"] = {
        {"arguments", command->run},
        {"logs", sides_json(workload.logs)},
        {"metric", or_null(workload.metric, sides_json<double>)},
        {"kernels", or_null(workload.kernels, [](auto& all) { return list(all, kernel_json); })}};
  }
  return json;
}

Json enumerator_json(const ApiChanges::Enumerator& enumerator) {
  return {{"type", enumerator.type},
          {"name", enumerator.name},
          {"baseline", or_null(enumerator.value.baseline)},
          {"candidate", or_null(enumerator.value.candidate)}};
}

Json api_json(const ApiChanges& api) {
  return {{"soname", sides_json(api.soname)},
          {"prefix", sides_json(api.prefix)},
          {"functions", {{"added", api.added_functions}, {"removed", api.removed_functions}}},
          {"enumerators",
           {{"added", list(api.added, enumerator_json)},
            {"removed", list(api.removed, enumerator_json)},
            {"renumbered", list(api.renumbered, enumerator_json)}}}};
}

Json finding_json(const Finding& finding) {
  return {{"kind", name_of(finding.kind)},
          {"origin", name_of(finding.origin)},
          {"id", finding.id},
          {"blocking", finding.blocking},
          {"growth", or_null(finding.growth)},
          {"accepted", or_null(finding.accepted)},
          {"workload", or_null(finding.workload)},
          {"case", or_null(finding.case_id)},
          {"summary", finding.summary},
          {"reproducer", finding.reproducer},
          {"benchdnn", or_null(finding.benchdnn)},
          {"cause", finding.cause},
          {"cases", finding.cases},
          {"implementation", or_null(finding.implementation)},
          {"symptom", or_null(finding.symptom, symptom_json)}};
}

Json doubt_json(const Doubt& doubt) {
  return {{"reason", doubt.reason}, {"subjects", doubt.subjects}};
}

Json report_with(const Report& report, Json (*json_of_case)(const CaseResult&)) {
  return {{"format", 1},
          {"verdict", name_of(report.verdict)},
          {"reason", report.reason},
          {"doubt", or_null(report.doubt())},
          {"doubts", list(report.doubts, doubt_json)},
          {"caveats", report.caveats},
          {"performance_only", or_null(report.performance_only)},
          {"scope", or_null(report.scope)},
          {"baseline", install_json(report.installs.baseline)},
          {"candidate", install_json(report.installs.candidate)},
          {"target", report.target},
          {"emulated", report.emulated},
          {"build_only", report.build_only},
          {"cpu", report.cpu},
          {"isa", or_null(report.isa)},
          {"threads", report.threads},
          {"command", report.command},
          {"timing_seconds", seconds_json(report.timing)},
          {"checking_seconds", seconds_json(report.checking)},
          {"kernel_time_share", or_null(report.kernel_share())},
          {"policy", {{"file", or_null(report.policy.file)}, {"unused", report.unused_policy}}},
          {"workloads", list(report.workloads, workload_json)},
          {"cases", list(report.cases, json_of_case)},
          {"findings", list(report.findings, finding_json)},
          {"api", or_null(report.api, api_json)},
          {"not_tested", list(report.not_tested, not_tested_json)}};
}

Json report_json(const Report& report) { return report_with(report, case_json); }

Json noise_json(const Noise& noise) {
  return {{"name", noise.name},
          {"id", noise.id},
          {"pairs", noise.pairs},
          {"deviation", noise.deviation},
          {"threshold", noise.threshold},
          {"detectable_change", or_null(noise.detectable)},
          {"pairs_needed", noise.pairs_needed}};
}

Json condition_json(const Condition& condition) {
  return {{"name", condition.name},
          {"state", or_null(condition.state)},
          {"advice", or_null(condition.advice)}};
}

Json move_json(const Move& move) {
  const auto& pin = move.candidate;
  Json json{{"file", pin.file}, {"name", pin.name}};
  for (const auto which : both) json[name_of(which)] = or_null(move[which].spec);
  for (const auto which : both) {
    const std::string side = name_of(which);
    const auto path_of = [](const PatchFile& patch) { return patch.path; };
    json[side + "_patches"] = list(move[which].patches.of_onednn, path_of);
    json[side + "_acl"] = or_null(move[which].acl);
    json[side + "_acl_patches"] = list(move[which].patches.of_acl, path_of);
  }
  json["architecture"] = or_null(pin.architecture);
  json["targets"] = pin.targets;
  json["problem"] = or_null(obstacle_of(move));
  return json;
}

Json remark_json(const Remark& remark) {
  return {{"id", remark.id},
          {"verdict", name_of(remark.verdict)},
          {"summary", remark.summary},
          {"details", remark.details}};
}

}  // namespace

std::string to_json(const PinChanges& changes) {
  return json_text({{"pins", list(changes.moved, move_json)}});
}

std::string json_of_review(const Review& review, const PinChanges& changes) {
  auto reports = Json::array();
  for (const auto& outcome : review.outcomes) {
    if (outcome.report) reports.push_back(report_json(*outcome.report));
  }
  return json_text({{"verdict", name_of(review.verdict.value_or(Verdict::undecided))},
                    {"problem", or_null(review.problem)},
                    {"pins", list(changes.moved, move_json)},
                    {"branch_policy", list(review.remarks, remark_json)},
                    {"not_tested", list(review.not_tested, not_tested_json)},
                    {"reports", std::move(reports)}});
}

std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string json_line(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_json(const Report& report) { return json_text(report_json(report)); }

std::string to_compact_json(const Report& report) {
  return report_json(report).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string overview_json(const Report& report) {
  return json_line(report_with(report, brief_case_json));
}

std::string to_json(const ApiChanges& api) { return json_text(api_json(api)); }

std::string to_json(const Sweep& sweep) {
  return json_text(
      {{"verdict", name_of(sweep.verdict)}, {"reports", list(sweep.reports, report_json)}});
}

std::string to_json(const Calibration& calibration) {
  return json_text({{"noise", list(calibration.noise, noise_json)},
                    {"budget_needed_seconds", seconds_json(calibration.budget_needed)},
                    {"conditions", list(calibration.conditions, condition_json)},
                    {"report", report_json(calibration.report)}});
}

std::string to_json(const Workload& workload) {
  // A log of many calls can go past any integer.
  constexpr double largest_whole = 0x1p62;
  const double products = multiply_adds(workload);
  Json json{{"name", workload.name},
            {"id", workload.id},
            {"multiply_adds", products < largest_whole ? Json(static_cast<std::int64_t>(products))
                                                       : Json(products)}};
  json.update(contents_json(uses_of(workload), workload.facts));
  return json_text(json);
}

}  // namespace upgate::core
