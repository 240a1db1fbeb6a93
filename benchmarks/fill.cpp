// fill DATABASE COUNT: stores that many finished comparisons of 500 timed cases, for
// benchmarks/service. The samples are made up; their number and digits are those of real reports.
#include <fmt/core.h>

#include <random>

#include "core/gzip.hpp"
#include "core/job.hpp"
#include "core/json.hpp"
#include "db/comparisons.hpp"
#include "db/files.hpp"
#include "db/jobs.hpp"

namespace upgate::benchmarks {
namespace {

core::CaseResult made_up_case(int number, std::mt19937& random) {
  constexpr int pairs = 12;
  std::lognormal_distribution<double> noise(0, 0.05);
  const auto times = [&] {
    return core::Sides<core::Nanoseconds>{core::Nanoseconds(1e5 * noise(random)),
                                          core::Nanoseconds(1e5 * noise(random))};
  };
  core::CaseResult result;
  const auto shape = fmt::format("mb1ic{}ih56oc{}oh56kh3ph1", number, random() % 2048);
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
    *speed = {core::Change::equivalent, noise(random), {{noise(random), noise(random)}}, times()};
  return result;
}

void fill(db::Database& database, int count) {
  constexpr int distinct = 32, cases = 500;
  std::mt19937 random(1);
  std::vector<std::string> reports;
  for (core::Report report{core::Verdict::pass}; reports.size() < distinct; report.cases.clear()) {
    for (int number = 1; number <= cases; ++number)
      report.cases.push_back(made_up_case(number, random));
    reports.push_back(core::gzip(core::to_compact_json(report)));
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
  }
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  if (count != 3) return 2;
  upgate::db::Database database(words[1]);
  upgate::benchmarks::fill(database, std::stoi(words[2]));
}
