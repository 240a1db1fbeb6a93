#pragma once
#include "core/report/groups.hpp"

// Hand-made reports.
namespace upgate::test {

inline core::Side side(core::Status status, const std::string& implementation = "jit:avx2") {
  return {.status = status,
          .detail = status == core::Status::ok ? "" : "SIGSEGV in execute",
          .implementation = implementation};
}

inline core::Speed speed(core::Change change, double low, double speedup, double high) {
  const util::Nanoseconds millisecond(1e6);
  return {change, speedup, core::Interval{low, high}, {{millisecond, millisecond / speedup}}};
}

// One workload of two cases, where nothing changed.
inline core::Report quiet_report() {
  const auto ok = side(core::Status::ok);
  const core::Result same{.sides = {ok, ok},
                          .observations = {{}},
                          .speed = speed(core::Change::equivalent, 0.99, 1, 1.01)};
  core::Report report{
      .command = {"upgate", "compare", "prefix:old one", "prefix:new"},
      .timing = std::chrono::seconds(5),
      .workloads = {{same, "model", {{"--eltwise 8", 3, "relu"}, {"--softmax 8x8", 1, "head"}}}},
      .cases = {{same}, {same}}};
  report.workloads[0].id = "model:f32:1";
  report.cases[0].id = "--eltwise 8";
  report.cases[1].id = "--softmax 8x8";
  return report;
}

inline constexpr auto markup = "\"'></noscript><img src=x>{{>csrf.html}}";
inline constexpr auto formula = "=HYPERLINK(\"x\")<img src=x>";

// A workload that goes from 5 to 8 ms, with a slower and a faster case; a new crash, an old one,
// and a case that is only checked. Every text that a user could choose holds markup.
inline core::Report eventful_report() {
  using core::Status;
  using namespace std::chrono_literals;
  const auto ok = side(Status::ok);
  const core::InstallFacts install{
      .spec = markup, .origin = markup, .version = "3.7.2", .threads = 2};
  core::Report report{.verdict = core::Verdict::fail,
                      .reason = "1 new crash",
                      .installs = {install, install},
                      .cpu = markup,
                      .isa = "avx2",
                      .threads = 2,
                      .command = {"upgate", "compare", "old", "new"},
                      .timing = 5s,
                      .not_tested = {{markup, markup}}};
  report.installs.candidate.spec = "new";
  report.cases = {{{"--conv 1",
                    {ok, side(Status::ok, "ref:any")},
                    {{{1ms, 2ms}, -0.7}, {{1100us, 2ms}, -0.6}},
                    speed(core::Change::slower, 0.45, 0.5, 0.55)}},
                  {{"--softmax 1", {ok, ok}, {}, speed(core::Change::faster, 1.9, 2, 2.1)}},
                  {{"--matmul 2", {ok, side(Status::crashed)}}},
                  {{"--pool 3", {side(Status::crashed), side(Status::crashed)}}},
                  {{"--sum 4", {ok, ok}}}};
  for (const auto which : core::both) {
    auto& traced = report.cases[0].sides[which];
    traced.trace = "exec," + traced.implementation + "," + markup + ",0.25";
  }
  const auto& symptom = report.cases[2].sides.candidate.symptom = {
      core::SymptomKind::death, core::Phase::execute, "jit_brgemm", {markup}, {markup}, "SIGSEGV"};
  auto& model = report.workloads.emplace_back(core::Result{"model", {ok, ok}}, formula);
  model.speed = {core::Change::slower, 0.625, {{0.6, 0.65}}, {{5ms, 8100us}}, 0.02};
  model.uses = {{"--conv 1", 3, "stem"}, {"--softmax 1", 1, markup}};
  const auto finding = [&](core::Kind kind, core::Origin origin, const char* id,
                           const std::string& case_id) {
    return core::Finding{.kind = kind,
                         .origin = origin,
                         .id = id,
                         .blocking = origin == core::Origin::introduced,
                         .case_id = case_id,
                         .summary = markup,
                         .reproducer = report.reproducer({"--case", case_id}),
                         .cause = id,
                         .cases = {case_id},
                         .benchdnn = markup};
  };
  report.findings = {finding(core::Kind::crash, core::Origin::introduced, "crash-1", "--matmul 2"),
                     finding(core::Kind::slower, core::Origin::introduced, "slower-1", "--conv 1"),
                     finding(core::Kind::crash, core::Origin::pre_existing, "crash-2", "--pool 3")};
  report.findings[0].symptom = symptom;
  report.findings[1].reach = {{formula}, {formula}, {}, {formula}};
  model.is_affected = true;
  core::number_findings(report);
  return report;
}

inline core::Review review_with(core::Report report) {
  return {.verdict = report.verdict,
          .subjects = {{"", {"old", "new"}}},
          .outcomes = {{"native", "native", std::move(report)}}};
}

}  // namespace upgate::test
