// `build/benchmarks/agreement`, from the repository's root: does the time that upgate reports for a
// case agree with plain_loop.cpp's for the same problem? Both run on debian:trixie, in turn.

#include <cmath>
#include <iostream>

#include "analysis/timing/speedup.hpp"
#include "benchmarks/support/bench.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "installs/sources.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/worker/pair.hpp"
#include "system/run.hpp"

namespace upgate {
namespace {

constexpr int launches = 60;

const std::vector<std::pair<std::string, std::string>> problems{
    {"conv",
     "--conv --dir=FWD_I --stag=axb --dtag=axb --bia-dt=f32 --attr-post-ops=relu "
     "mb1ic128ih28oc128kh3ph1"},
    {"conv-int8",
     "--conv --dir=FWD_I --dt=u8:s8:u8 --stag=axb --dtag=axb --bia-dt=f32 --attr-post-ops=relu "
     "mb1ic128ih28oc128kh3ph1"},
    {"matmul", "--matmul --stag=ab --dtag=ab 128x768:768x768"},
    {"softmax", "--softmax --dir=FWD_I --axis=3 1x12x128x128"}};

// The plain loop is treated as the baseline.
core::Speed measure(const core::Sides<runners::Worker>& workers,
                    const system::Invocation& plain_loop, const std::string& line) {
  const runners::Script script{{{.problem = cases::parse_case(line).problem}}};
  std::mt19937 random(std::random_device{}());
  std::vector<core::Observation> observations;
  analysis::Moments evidence;
  std::optional<core::Sides<util::Nanoseconds>> expected;
  while (observations.size() < launches) {
    const auto ours =
        runners::Pair(workers, system::Clock::time_point::max(), random).observe(script, expected);
    if (!ours) throw std::runtime_error("the worker failed on " + line);
    expected = ours->time;
    const util::Nanoseconds plain(std::stod(system::run_checked(plain_loop)));
    observations.push_back({{plain, ours->time.candidate}, std::log(plain / ours->time.candidate)});
    evidence.add(observations.back().log_ratio);
  }
  auto speed = analysis::assess(evidence, {.threshold = 0.05, .subjects = problems.size()});
  speed.time = analysis::median_times(observations, &core::Observation::time);
  return speed;
}

void compare_with_plain_loop(const benchmarks::Arguments& /*arguments*/) {
  util::Progress quiet;
  const installs::Cache cache(installs::Cache::default_root());
  const auto spec = core::parse_spec("debian:trixie");
  const runners::Contenders contenders({.specs = {spec, spec}}, cache, quiet);
  const auto install = installs::from_debian(spec, cache, quiet);
  const auto machine = system::lock_machine(system::FileLock::Mode::exclusive, {});
  const auto program = std::filesystem::absolute("build/benchmarks/plain_loop");
  system::run_checked({{system::find_debian_tool("c++", "g++"), "-O2",
                        "-I" + install.tree.include.string(), "benchmarks/plain_loop.cpp", "-o",
                        program, install.tree.library, "-Wl,--allow-shlib-undefined"}});

  std::vector<dashboards::Row> rows{{"problem", "plain loop", "upgate", "plain loop / upgate"}};
  for (const auto& [name, line] : problems) {
    auto plain_loop = contenders.workers().candidate.command;
    plain_loop.arguments.back() = program;
    plain_loop.arguments.push_back(name);
    const auto speed = measure(contenders.workers(), plain_loop, line);
    const auto time = speed.time.value_or(core::Sides<util::Nanoseconds>{});
    rows.push_back({name, dashboards::time_text(time.baseline),
                    dashboards::time_text(time.candidate), speedup_text(speed)});
  }
  std::cout << dashboards::table(rows, "lrrl");
}

}  // namespace
}  // namespace upgate

int main(int count, char** words) {
  return upgate::benchmarks::run_main(count, words, 0, "agreement",
                                      upgate::compare_with_plain_loop);
}
