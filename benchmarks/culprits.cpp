// Bisects planted histories of 64 commits, each with a crash, a slowdown of 15 % and six commits
// that do not build, and counts the right answers and the builds.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <random>

#include "benchmarks/support/bench.hpp"
#include "benchmarks/support/planted_history.hpp"
#include "installs/sources.hpp"
#include "runners/search/search.hpp"

namespace upgate::benchmarks {
namespace {

constexpr unsigned history_length = 64;

struct FaultPlaces {
  unsigned crash = 0, slowdown = 0;
  std::set<unsigned> unbuildable;
};

// The unbuildable commits come in runs of one, two and three. They avoid the culprits and their
// parents, since no search could name a culprit there.
FaultPlaces draw_places(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  FaultPlaces places{1 + below(history_length - 1), 1 + below(history_length - 1)};
  for (unsigned length = 1; length <= 3;) {
    const auto first = 1 + below(history_length - 1 - length);
    auto more = places.unbuildable;
    for (auto number = first; number < first + length; ++number) more.insert(number);
    if (more.size() != places.unbuildable.size() + length ||
        std::ranges::any_of(std::array{places.crash, places.slowdown}, [&](unsigned culprit) {
          return more.contains(culprit) || more.contains(culprit - 1);
        }))
      continue;
    places.unbuildable = more;
    ++length;
  }
  return places;
}

bool names_culprit(const core::Bisection& found, core::Kind kind, const std::string& commit) {
  std::vector<std::string> named;
  for (const auto& change : found.changes) {
    if (change.finding.kind == kind)
      named.push_back(change.culprit() != nullptr ? change.culprit()->id : "a range");
  }
  return named == std::vector{commit};
}

void count_culprits(const Arguments& arguments) {
  util::Progress quiet;
  const installs::Cache cache(installs::Cache::default_root());
  const auto real = installs::from_debian(core::parse_spec("debian:bookworm"), cache, quiet);
  const auto runs = static_cast<unsigned>(std::stoi(arguments[0]));
  int crashes = 0;
  int slowdowns = 0;
  std::size_t most_builds = 0;
  for (unsigned seed = 1; seed <= runs; ++seed) {
    const auto places = draw_places(seed);
    PlantedHistory history(std::filesystem::absolute("build/benchmarks/history"), real.tree);
    std::vector<std::string> commits(history_length);
    for (unsigned number = 0; number < history_length; ++number) {
      commits[number] =
          history.commit(fmt::format("{} {} {}", number >= places.crash ? "crash" : "",
                                     number >= places.slowdown ? "slowdown" : "",
                                     places.unbuildable.contains(number) ? "unbuildable" : ""),
                         fmt::format("change {} of history {}", number, seed));
    }
    const auto start = system::Clock::now();
    const auto found =
        runners::bisect({.comparison = {.cases = {cases::parse_case(PlantedHistory::crash),
                                                  cases::parse_case(PlantedHistory::slowdown)},
                                        .budget = runners::Search::usual_step_budget},
                         .specs = {core::parse_spec(history.spec(commits.front())),
                                   core::parse_spec(history.spec(commits.back()))},
                         .restarts = true},
                        cache, quiet);
    const bool has_crash = names_culprit(found, core::Kind::crash, commits[places.crash]);
    const bool has_slowdown = names_culprit(found, core::Kind::slower, commits[places.slowdown]);
    crashes += has_crash ? 1 : 0;
    slowdowns += has_slowdown ? 1 : 0;
    most_builds = std::max(most_builds, found.builds);
    std::cout << fmt::format(
                     "crash at {} {}, slowdown at {} {}, unbuildable {}: {} builds, {} failed, "
                     "{:.0f} s; {}\n",
                     places.crash, has_crash ? "named" : "MISSED", places.slowdown,
                     has_slowdown ? "named" : "MISSED", fmt::join(places.unbuildable, " "),
                     found.builds, found.skipped.size(),
                     util::Seconds(system::Clock::now() - start).count(), found.reason)
              << std::flush;
  }
  std::cout << fmt::format("of {} runs: crash {}, slowdown {}; at most {} builds\n", runs, crashes,
                           slowdowns, most_builds);
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 1, "culprits RUNS", count_culprits);
}
