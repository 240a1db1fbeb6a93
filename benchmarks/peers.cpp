// Slows a few cases, runs upgate on all, and gives each other tool's rule as long as upgate took.

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <random>

#include "benchmarks/support/bench.hpp"
#include "benchmarks/support/peer_orders.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "runners/compare/contenders.hpp"

namespace upgate::benchmarks {
namespace {
using system::Clock;

const std::vector<double> slowdowns{0.07, 0.1, 0.1, 0.15, 0.25, 0.5};

struct Score {
  int false_alarms = 0, alarmed_runs = 0, detections = 0;
  util::Seconds time{};

  void add(const std::vector<bool>& flagged, const std::vector<bool>& planted, util::Seconds took) {
    const int before = false_alarms;
    for (std::size_t index = 0; index < flagged.size(); ++index)
      (planted[index] ? detections : false_alarms) += flagged[index] ? 1 : 0;
    alarmed_runs += false_alarms > before ? 1 : 0;
    time += took;
  }
};

class Scoreboard {
 public:
  void run_once() {
    auto shuffled = plantable(task_.cases);
    std::ranges::shuffle(shuffled, random_);
    std::vector<std::pair<cases::Case, double>> chosen;
    std::vector<bool> planted(task_.cases.size());
    for (const double share : slowdowns) {
      const auto& id = chosen.emplace_back(shuffled.at(chosen.size()), share).first.id;
      planted[std::ranges::find(task_.cases, id, &cases::Case::id) - task_.cases.begin()] = true;
    }
    const runners::Comparison comparison{.specs = {bench_.real(), bench_.plant(chosen)},
                                         .cases = task_.cases};
    contenders_.emplace(comparison, bench_.cache, bench_.quiet);

    auto start = Clock::now();
    const auto report = compare(comparison, *contenders_, bench_.quiet);
    task_.allowed = Clock::now() - start;
    task_.workers = contenders_->workers();
    task_.times.clear();
    std::vector<bool> flagged;
    for (const auto& result : report.cases) {
      if (!result.speed.time) throw std::runtime_error("upgate did not time " + result.id);
      task_.times.push_back(result.speed.time->baseline);
      // For upgate alone, a false "faster" also counts as a false alarm.
      flagged.push_back(result.speed.change == core::Change::slower ||
                        (result.speed.change == core::Change::faster && !planted[flagged.size()]));
    }
    scores_["upgate"].add(flagged, planted, task_.allowed);

    const auto machine = system::lock_machine(system::FileLock::Mode::exclusive, {});
    for (const auto& peer : peers()) {
      start = Clock::now();
      flagged = peer.judge(task_);
      scores_[peer.name].add(flagged, planted, Clock::now() - start);
    }
    ++runs_;
  }

  void print() const {
    std::vector<dashboards::Row> rows{
        {"rule", "false alarms", "runs with one", "detections", "mean time"}};
    for (const auto& [name, score] : scores_) {
      rows.push_back({name, std::to_string(score.false_alarms),
                      fmt::format("{} of {}", score.alarmed_runs, runs_),
                      fmt::format("{} of {}", score.detections, runs_ * slowdowns.size()),
                      fmt::format("{:.1f} s", score.time.count() / runs_)});
    }
    std::cout << dashboards::table(rows, "lrrrr");
  }

  // oneDNN's CI gives each case the same time, so the first few cases predict the total.
  void time_whole_protocol(std::size_t cases) const {
    auto task = task_;
    task.cases.resize(std::min(cases, task.cases.size()));
    const auto machine = system::lock_machine(system::FileLock::Mode::exclusive, {});
    const auto start = Clock::now();
    (void)whole_onednn_ci(task);
    const util::Seconds each = (Clock::now() - start) / task.cases.size();
    const auto all = each * task_.cases.size();
    std::cout << fmt::format(
        "oneDNN's CI at full length: {:.1f} s a case on {}, so {} for {}: {:.0f} times upgate's\n",
        each.count(), task.cases.size(), dashboards::span_text(all), task_.cases.size(),
        all / (scores_.at("upgate").time / runs_));
  }

 private:
  Bench bench_;
  std::mt19937 random_{std::random_device{}()};
  std::optional<runners::Contenders> contenders_;
  Task task_{.cases = cases_of(models())};
  std::map<std::string, Score> scores_;
  int runs_ = 0;
};

void compare_with_peers(const Arguments& arguments) {
  Scoreboard scoreboard;
  for (int left = std::stoi(arguments[0]); left > 0; --left) {
    scoreboard.run_once();
    scoreboard.print();
  }
  if (arguments.size() > 1) scoreboard.time_whole_protocol(std::stoul(arguments[1]));
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 1, "peers RUNS [CASES FOR ONEDNN'S CI AT FULL LENGTH]",
                  compare_with_peers);
}
