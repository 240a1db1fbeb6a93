// The checking pass of a comparison.
#include <fmt/core.h>

#include "analysis/findings/findings.hpp"
#include "runners/compare/passes.hpp"
#include "runners/compare/side_checker.hpp"
#include "runners/worker/both_sides.hpp"
#include "util/text.hpp"

namespace upgate::runners {
using Checked = core::Sides<std::vector<core::Side>>;
namespace {

// Extra launches of a named case. A failure in one launch of three then goes unseen once in 130
// times.
constexpr int launches_of_named = 11;
// A failure of one side is new or fixed only if the other side never has it. So the other side gets
// extra launches: this many for the first cases of each cause, and one for the rest.
constexpr int launches_of_other = 5, cases_of_a_cause = 2;

// Both sides run at once.
Worker beside_the_other(Worker worker, int threads, Which which) {
  if (auto& cpus = worker.command.cpus; threads == 1 && !cpus.empty())
    cpus = {which == Which::baseline ? cpus.front() : cpus.back()};
  return sharing_cpus(worker, threads);
}

class Round {
 public:
  Round(const core::Sides<Worker>& workers, int threads)
      : checkers_{Checker(beside_the_other(workers.baseline, threads, Which::baseline)),
                  Checker(beside_the_other(workers.candidate, threads, Which::candidate))},
        threads_(threads) {}

  void add(const cases::Case& checked, core::CaseResult& result) {
    cases_.push_back(&checked);
    results_.push_back(&result);
  }

  // Calls `keep` with each result and the sides that were found for it.
  template <class Keep>
  void run(util::Progress& progress, const Keep& keep) {
    if (cases_.empty()) return;
    progress.begin(fmt::format("Checking {} on {}", util::counted(cases_.size(), "case"),
                               util::counted(threads_, "thread")));
    std::atomic<std::size_t> done = 0;
    Checked found;
    on_both_sides(
        [&](Which which) { found[which] = checkers_[which].check(cases_, done); },
        [&] {
          progress.advance(static_cast<double>(done) / static_cast<double>(2 * cases_.size()));
        });
    const auto first = found;
    on_both_sides([&](Which which) { recheck(which, found[which], first[other(which)]); }, [] {});
    for (std::size_t index = 0; index < cases_.size(); ++index)
      keep(*results_[index],
           core::Sides<core::Side>{found.baseline[index], found.candidate[index]});
  }

 private:
  void recheck(Which which, std::vector<core::Side>& own, const std::vector<core::Side>& others) {
    std::map<std::string, int> seen;
    for (std::size_t index = 0; index < cases_.size(); ++index) {
      const auto& checked = *cases_[index];
      const auto& other_side = others[index];
      if (own[index].status != Status::ok) continue;
      if (is_broken(other_side.status)) {
        const int before =
            seen[analysis::cause_of(checked.id, other_side.failure(), other_side.implementation)]++;
        checkers_[which].recheck(checked, own[index],
                                 before < cases_of_a_cause ? launches_of_other : 1, 30s);
      }
      if (results_[index]->named)
        checkers_[which].recheck(checked, own[index], launches_of_named, 2s);
    }
  }

  core::Sides<Checker> checkers_;
  int threads_;
  std::vector<const cases::Case*> cases_;
  std::vector<core::CaseResult*> results_;
};

}  // namespace

std::vector<core::Sides<core::Side>> check_each(const core::Sides<Worker>& workers,
                                                const std::vector<cases::Case>& cases,
                                                int threads) {
  std::vector<core::CaseResult> results(cases.size());
  Round round(workers, threads);
  for (std::size_t index = 0; index < cases.size(); ++index)
    round.add(cases[index], results[index]);
  util::Progress quiet;
  round.run(quiet, [](auto& result, const auto& sides) { result.sides = sides; });
  return util::map(results, &core::CaseResult::sides);
}

void check_all(const core::Sides<Worker>& workers, std::span<const cases::Case> cases,
               core::Report& report, util::Progress& progress) {
  const auto start = Clock::now();
  Round as_asked(workers, report.threads);
  for (std::size_t index = 0; index < cases.size(); ++index)
    as_asked.add(cases[index], report.cases[index]);
  as_asked.run(progress, [](auto& result, const auto& sides) { result.sides = sides; });

  Round on_one(workers, 1);
  for (std::size_t index = 0; index < cases.size(); ++index) {
    auto& result = report.cases[index];
    if (report.threads > 1 && result.of_suite && result.sides.candidate.status == Status::ok)
      on_one.add(cases[index], result);
  }
  on_one.run(progress, [](core::CaseResult& result, const auto& sides) {
    if (analysis::gravity_of(sides) <= analysis::gravity_of(result.sides)) return;
    result.sides = sides;
    result.threads = 1;
  });
  report.checking = Clock::now() - start;
}

}  // namespace upgate::runners
