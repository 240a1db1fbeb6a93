// Times a version against itself with upgate's method, and with methods that each differ from it in
// one respect. The methods take turns, so that all meet the same state of the machine.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <utility>

#include "analysis/timing/speedup.hpp"
#include "benchmarks/support/bench.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/worker/pair.hpp"

namespace upgate::benchmarks {
namespace {
namespace protocol = core::protocol;
using core::Which;
using system::Clock;
using Times = core::Sides<util::Nanoseconds>;

struct Method {
  std::string name;
  int block_scale = 1;
  bool one_block = false;  // a turn is timed as a whole
  bool warm_up = false, alternating = true, pinned = true, undisturbed_only = false;
  bool shared_launch = true;
  std::optional<protocol::Place> place = protocol::Place{};
};

const std::vector<Method> methods{
    {"upgate's"},
    {"upgate's again"},  // shows how far equal methods differ by chance
    {.name = "blocks 8 times as long", .block_scale = 8},
    {.name = "one block a turn", .one_block = true},
    {.name = "a warm-up before each turn", .warm_up = true},
    {.name = "one side, then the other", .alternating = false},
    {.name = "no pinning", .pinned = false},
    {.name = "descheduled blocks discarded", .undisturbed_only = true},
    {.name = "a launch for each case", .shared_launch = false},
    {.name = "no huge pages", .place = protocol::Place{.huge_pages = false}},
    {.name = "buffers at page starts", .place = protocol::Place{.scattered = false}},
    {.name = "buffers on the heap", .place = std::nullopt}};

struct Subject {
  runners::Script script;
  runners::BlockPlan plan;
};

class Launches {
 public:
  Launches(core::Sides<runners::Worker> workers, const Method& method, std::mt19937& random)
      : method_(method), random_(random) {
    for (const auto which : core::both) {
      auto& command = workers[which].command;
      if (!method.pinned) {
        command.cpus.clear();
        for (const auto* name : {"OMP_PLACES", "OMP_PROC_BIND"}) command.environment.erase(name);
      }
      launches_[which] = std::make_unique<runners::Launch>(workers[which]);
    }
    if (auto place = method.place) {
      place->seed = random();
      ask_both(*place);
    }
  }

  double log_ratio(const Subject& subject) {
    const auto& [script, plan] = subject;
    for (const auto& prepare : script.cases) ask_both(prepare);
    ask_both(protocol::Time{.slot = script.slot()});

    std::vector<std::pair<Which, int>> turns;
    for (int round = 0; round < plan.rounds; ++round) {
      const auto first = core::both.at(random_() % 2);
      turns.insert(turns.end(), {{first, round}, {other(first), round}});
    }
    if (!method_.alternating) std::ranges::sort(turns);
    std::vector<Times> rounds(plan.rounds);
    for (const auto& [which, round] : turns) rounds[round][which] = turn(subject, which);
    return analysis::observe(rounds).log_ratio;
  }

 private:
  void ask_both(const protocol::Request& request) {
    for (const auto which : core::both) ask(*launches_[which], request);
  }

  util::Nanoseconds turn(const Subject& subject, Which which) {
    const auto& [script, plan] = subject;
    protocol::Time time{script.slot(), method_.warm_up ? 1 : 0,
                        plan.iterations[which] * method_.block_scale, plan.blocks};
    if (method_.one_block) time.iterations *= std::exchange(time.blocks, 1);
    const auto rank = [&](const protocol::Block& block) {
      return std::pair(method_.undisturbed_only && block.descheduled, block.nanoseconds);
    };
    const auto blocks = ask(*launches_[which], time).blocks;
    return util::Nanoseconds(std::ranges::min(blocks, {}, rank).nanoseconds);
  }

  const Method& method_;
  std::mt19937& random_;
  core::Sides<std::unique_ptr<runners::Launch>> launches_;
};

// Every fourth case of the models. Each gets the plan that upgate would give it.
std::vector<Subject> choose(const core::Sides<runners::Worker>& workers, std::mt19937& random) {
  std::vector<Subject> subjects;
  const auto cases = cases_of(models());
  for (std::size_t index = 0; index < cases.size(); index += 4)
    subjects.push_back({runners::script_of(cases[index])});
  runners::Pair pair(workers, Clock::time_point::max(), random);
  for (auto& subject : subjects) {
    const auto start = Clock::now();
    const auto observation = pair.observe(subject.script, std::nullopt);
    if (!observation) throw std::runtime_error("a worker failed");
    subject.plan =
        runners::plan_blocks(observation->time, Clock::now() - start - observation->timed);
  }
  return subjects;
}

void compare_methods(const Arguments& arguments) {
  Bench bench;
  const runners::Contenders contenders({.specs = {bench.real(), bench.copy()}}, bench.cache,
                                       bench.quiet);
  const auto machine = system::lock_machine(system::FileLock::Mode::exclusive, {});
  const auto neighbour = arguments.back() == "busy" ? busy_neighbour() : nullptr;
  std::mt19937 random(std::random_device{}());
  const auto subjects = choose(contenders.workers(), random);

  // The true log-ratio is 0, so squaring the ratios counts a bias as an error too.
  std::vector squares(methods.size(), std::vector<double>(subjects.size()));
  std::vector<util::Seconds> spent(methods.size());
  const int pairs = std::stoi(arguments[0]);
  std::vector<std::size_t> order(methods.size());
  std::iota(order.begin(), order.end(), 0);
  for (int pair = 0; pair < pairs; ++pair) {
    std::ranges::shuffle(order, random);  // each inherits the memory state that the last left
    for (const auto method : order) {
      const auto start = Clock::now();
      std::optional<Launches> launches;
      for (std::size_t index = 0; index < subjects.size(); ++index) {
        if (!launches || !methods[method].shared_launch)
          launches.emplace(contenders.workers(), methods[method], random);
        squares[method][index] += std::pow(launches->log_ratio(subjects[index]), 2);
      }
      launches.reset();
      spent[method] += Clock::now() - start;
    }
  }

  std::vector<dashboards::Row> rows{
      {"way", "error of a pair", "time of a pair", "time for equal precision"}};
  std::optional<double> ours;
  for (std::size_t method = 0; method < methods.size(); ++method) {
    double variance = 1;  // the subjects' geometric mean
    for (const double sum : squares[method])
      variance *= std::pow(sum / pairs, 1.0 / static_cast<double>(subjects.size()));
    const double price = variance * spent[method].count();
    ours = ours.value_or(price);
    rows.push_back({methods[method].name, fmt::format("{:.2f} %", 100 * std::sqrt(variance)),
                    dashboards::time_text(spent[method] / (pairs * subjects.size())),
                    fmt::format("{:.1f}×", price / *ours)});
  }
  std::cout << dashboards::table(rows, "lrrr");
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 1, "noise PAIRS [busy]", compare_methods);
}
