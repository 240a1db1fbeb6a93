#include <nlohmann/json.hpp>

#include "dashboards/html/version_chain.hpp"
#include "dashboards/html/views.hpp"
#include "tests/support/common.hpp"
#include "tests/support/reports.hpp"

namespace upgate::test {
namespace {
using testing::DoubleNear;

core::HistoryEntry compared(const std::string& from, const std::string& to, double speedup,
                            double doubt = 1.01) {
  return {{.machine = {"one"}, .builds = {{from, from}, {to, to}}},
          {.speed = speed(core::Change::faster, speedup / doubt, speedup, speedup * doubt)}};
}

TEST(History, VersionsAreChainedByTheSurestPairedSpeedupsAndNeverByTimes) {
  const std::vector entries{compared("3.9", "3.10", 3), compared("3.2", "3.10", 9, 1.5),
                            compared("3.9", "3.2", 0.5), compared("2.0", "2.1", 7)};
  const auto builds =
      dashboards::place_builds(std::array{entries.data(), &entries[1], &entries[2], &entries[3]});
  ASSERT_EQ(builds.size(), 3U) << "nothing links 2.0 to the others";
  EXPECT_EQ(builds[0].build->version + builds[1].build->version + builds[2].build->version,
            "3.23.93.10");
  EXPECT_THAT(builds[2].speedup, DoubleNear(6, 1e-9));
  EXPECT_THAT(builds[2].interval.high, DoubleNear(6 * 1.01 * 1.01, 1e-9));
}

TEST(History, AWorkloadThatBrokeHasAPointAndKeepsItsChart) {
  auto report = quiet_report();
  report.workloads[0].sides = {};
  report.workloads[0].speed = {};
  report.findings = {{.kind = core::Kind::crash, .reach = {{"model"}, {"model"}}}};
  const auto [series, point] = core::points_of(report).at(0);
  EXPECT_EQ(series.name, "model:f32:1");
  EXPECT_EQ(point.statuses.candidate, core::Status::crashed);

  // Newest first: nothing links the last comparison to the others, since 3.0 broke.
  std::vector entries{compared("3.1", "3.2", 1), compared("2.2", "3.0", 1),
                      compared("2.1", "2.2", 2), compared("2.0", "2.1", 2)};
  entries[1].point = point;
  auto machine = dashboards::history_view(entries, 1, series, {.root = "./"})["machines"][0];
  EXPECT_EQ(machine["rows"][1]["state"]["text"], "ok → crashed");
  EXPECT_THAT(util::map(machine["versions"]["rows"],
                        [](auto& row) {
                          return row.value("version", "") + " " + row.value("speedup", "");
                        }),
              ElementsAre("2.0 1.00×", "2.1 2.00×", "2.2 4.00×", "3.0 crashed"));
}

TEST(History, NoLineJoinsTwoMachines) {
  std::vector entries(7, compared("1", "2", 2));
  entries[1].run.machine.runner = entries[2].run.machine.identity = entries[3].run.machine.cpu =
      entries[4].run.machine.isa = "other";
  entries[5].run.machine.threads = 8;
  const auto machines = dashboards::history_view(entries, 1, {"bert"}, {.root = "./"})["machines"];
  ASSERT_EQ(machines.size(), 6U);
  EXPECT_EQ(machines[0]["rows"].size(), 2U);
  EXPECT_EQ(machines[5]["versions"]["rows"].size(), 2U);
}

}  // namespace
}  // namespace upgate::test
