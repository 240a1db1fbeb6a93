// fill DATABASE COUNT [CASES]: stores that many finished comparisons, each of a workload with 500
// timed cases, for benchmarks/service and benchmarks/pages. The samples are made up; their number
// and digits are those of real reports.
#include <fmt/core.h>

#include <random>

#include "core/protocol/job.hpp"
#include "core/report/json.hpp"
#include "db/comparisons.hpp"
#include "db/files.hpp"
#include "db/history.hpp"
#include "db/jobs.hpp"
#include "util/digest.hpp"
#include "util/gzip.hpp"

namespace upgate::benchmarks {
namespace {

core::CaseResult made_up_case(int number, std::mt19937& random) {
  constexpr int pairs = 12;
  std::lognormal_distribution<double> noise(0, 0.05);
  const auto times = [&] {
    return core::Sides<util::Nanoseconds>{util::Nanoseconds(1e5 * noise(random)),
                                          util::Nanoseconds(1e5 * noise(random))};
  };
  core::CaseResult result;
  const auto shape = fmt::format("mb1ic{}ih56oc{}oh56kh3ph1", number, number * 7 % 2048);
  result.id = "--conv --stag=axb --dtag=axb --attr-post-ops=relu " + shape;
  for (const auto which : core::both) {
    result.sides[which] = {
        .status = core::Status::ok,
        .implementation = "brgconv:avx512_core",
        .trace =
            "onednn_verbose,v1,primitive,exec,cpu,convolution,brgconv:avx512_core,"
            "forward_inference,src:f32::blocked:acdb::f0 wei:f32:a:blocked:Acdb64a::f0 "
            "dst:f32::blocked:acdb::f0,attr-post-ops:eltwise_relu,alg:convolution_direct," +
            shape,
        .peak_memory = random(),
        .sizes = {
            {"src", "acdb", 802816}, {"weights", "Acdb64a", 147456}, {"dst", "acdb", 802816}}};
  }
  for (int pair = 0; pair < pairs; ++pair)
    result.observations.push_back({times(), noise(random) - 1});
  for (auto* speed : {&result.speed, &result.creation, &result.first_run})
    *speed = {core::Change::equivalent,
              noise(random),
              {{0.8 * noise(random), 1.2 * noise(random)}},
              times(),
              0.05};
  return result;
}

core::Report made_up_report(int cases, std::mt19937& random) {
  core::Report report{.verdict = core::Verdict::pass,
                      .command = {"upgate", "compare", "debian:bookworm", "debian:trixie"},
                      .timing = std::chrono::minutes(2),
                      .workloads = {{made_up_case(0, random), "resnet50"}}};
  auto& workload = report.workloads[0];
  workload.id = "resnet50:f32:1";
  for (int number = 1; number <= cases; ++number) {
    const auto& result = report.cases.emplace_back(made_up_case(number, random));
    workload.uses.push_back({result.id, 1, fmt::format("conv{}", number)});
  }
  return report;
}

// Like a nightly run: always the same machine and baseline, and each time another candidate.
core::Run made_up_run(db::Id id) {
  const auto build = [](const std::string& name) {
    return core::Build{"git:" + name, "3.14.0", util::sha256(name)};
  };
  return {id,
          id,
          {"runner", "id", "Intel(R) Xeon(R) Platinum 8488C", "native", "avx512_core", 2},
          {build("v3.13"), build(util::short_digest(std::to_string(id)))}};
}

void fill(db::Database& database, int count, int cases) {
  const int distinct = std::min(count, 32);
  std::mt19937 random(1);
  std::vector<std::string> reports;
  std::vector<std::string> overviews;
  std::vector<decltype(core::points_of({}))> points;
  while (std::ssize(reports) < distinct) {
    const auto report = made_up_report(cases, random);
    reports.push_back(util::gzip(core::to_compact_json(report)));
    overviews.push_back(util::gzip(core::overview_json(report)));
    points.push_back(core::points_of(report));
  }
  const core::Submission submission{{"debian:bookworm", "debian:trixie"}};
  for (int number = 0; number < count; ++number) {
    const auto id = db::submit(database, {submission.specs.baseline,
                                          submission.specs.candidate,
                                          "ci",
                                          std::to_string(number),
                                          core::to_json(submission),
                                          {{.target = "native"}}});
    db::change_job(database, id, [](db::Job& job) { return !(job.lease = "lease").empty(); });
    db::put_file(database, id, "lease", "report.json", reports[number % distinct]);
    db::change_job(database, id, [](db::Job& job) {
      job.state = db::state::done;
      job.verdict = "pass";
      job.reason = "no new crash, wrong result or lost case; equivalent: resnet50:f32, bert:f32";
      job.started = job.finished = db::now();
      return true;
    });
    db::add_to_history(database, made_up_run(id), points[number % distinct],
                       overviews[number % distinct]);
  }
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  if (count != 3 && count != 4) return 2;
  upgate::db::Database database(words[1]);
  upgate::benchmarks::fill(database, std::stoi(words[2]), count == 4 ? std::stoi(words[3]) : 500);
}
