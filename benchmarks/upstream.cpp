// How many problems of upstream's own CI upgate takes, and whether it agrees with benchdnn on which
// of them a library gets right.

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <random>

#include "benchmarks/support/bench.hpp"
#include "cases/primitives.hpp"
#include "dashboards/terminal/table.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/compare/side_checker.hpp"
#include "system/run.hpp"
#include "util/text.hpp"
#include "workloads/file.hpp"

namespace upgate::benchmarks {
namespace {

using CaseLists = std::vector<std::vector<cases::Case>>;

// Returns the cases of each primitive that has a file.
CaseLists count_taken(const fs::path& inputs) {
  CaseLists lists;
  std::vector<dashboards::Row> rows{{"primitive", "problems", "taken"}};
  std::map<std::string, std::int64_t> reasons;
  double shares = 0;
  for (const auto& primitive : cases::all_primitives()) {
    const auto file = inputs / primitive.name / fmt::format("test_{}_ci", primitive.name);
    if (!fs::exists(file)) continue;
    auto workload = workloads::read_file(file, {});
    // A problem's name may count it several times, so those that are taken count once each.
    const auto taken = static_cast<double>(workload.cases.size());
    const auto all = taken + static_cast<double>(coverage_of({}, workload.facts.skipped).calls);
    shares += taken / all;
    rows.push_back(
        {std::string(primitive.name), fmt::format("{}", all), util::part_text(taken / all)});
    for (const auto& [reason, calls, logged, kind] : workload.facts.skipped)
      reasons[fmt::format("{}: {}", primitive.name, reason.substr(0, reason.find(" (first at")))] +=
          calls;
    lists.push_back(std::move(workload.cases));
  }
  rows.push_back({"mean", "", util::part_text(shares / static_cast<double>(lists.size()))});
  std::cout << dashboards::table(rows, "lrr") << "\nNot taken\n";
  for (const auto& [reason, calls] : reasons) std::cout << fmt::format("{:6}  {}\n", calls, reason);
  return lists;
}

// Takes from each primitive in turn. Large problems are left out, since benchdnn's reference is
// slow.
std::vector<cases::Case> shuffled(CaseLists lists) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  std::vector<cases::Case> order;
  for (auto& list : lists) {
    std::erase_if(list, [](const cases::Case& each) {
      return cases::multiply_adds(each.problem) > 2e8 ||
             cases::product(each.problem.sources[0].dims) > 4'000'000;
    });
    std::ranges::shuffle(list, random);
  }
  for (std::size_t place = 0;
       std::erase_if(lists, [&](auto& list) { return list.size() <= place; }), !lists.empty();
       ++place) {
    for (const auto& list : lists) order.push_back(list[place]);
  }
  return order;
}

// Such as "PASSED", "FAILED" or "SKIPPED".
std::string benchdnn_result(const std::string& program, const cases::Case& each) {
  auto arguments = cases::benchdnn_words(each.id);
  // Left alone, benchdnn gives an RNN gaps, and upgate does not.
  if (each.problem.kind == "rnn") arguments.insert(arguments.begin() + 1, "--trivial-strides=true");
  arguments.insert(arguments.begin(), program);
  const auto output = system::run({arguments});
  for (const auto& line : util::split(output.out, '\n')) {
    if (line.starts_with("0:")) return util::words(line)[0].substr(2);
  }
  return output.exit.text();
}

// Goes on until `count` problems have run on both, since no CPU has kernels for all of them.
void compare_with_benchdnn(const CaseLists& lists, const std::string& program,
                           const core::Spec& spec, int count) {
  util::Progress quiet;
  const runners::Contenders contenders({.specs = {spec, spec}},
                                       installs::Cache(installs::Cache::default_root()), quiet);
  runners::Checker checker(contenders.workers().candidate);
  std::map<std::pair<std::string, std::string>, int> outcomes;
  std::cout << "\nDisagreements\n";
  for (const auto& each : shuffled(lists)) {
    std::atomic<std::size_t> done = 0;
    const auto side = checker.check(std::array{&each}, done).front();
    const auto theirs = benchdnn_result(program, each);
    ++outcomes[{name_of(side.status), theirs}];
    const bool is_right = util::is_listed(theirs, "PASSED MISTRUSTED");
    const bool is_refused = util::is_listed(theirs, "SKIPPED UNIMPLEMENTED INVALID_ARGUMENTS");
    const bool ran = side.status != core::Status::unsupported;
    if (ran ? !is_refused && is_right != (side.status == core::Status::ok) : !is_refused)
      std::cout << fmt::format("{} / {}: {} ({}) {}\n", name_of(side.status), theirs, each.id,
                               side.implementation, side.detail);
    if (ran && !is_refused && --count == 0) break;
  }
  std::vector<dashboards::Row> rows{{"upgate", "benchdnn", "problems"}};
  for (const auto& [both, number] : outcomes)
    rows.push_back({both.first, both.second, std::to_string(number)});
  std::cout << '\n' << dashboards::table(rows, "llr");
}

void measure_upstream(const Arguments& arguments) {
  const auto lists = count_taken(arguments[0]);
  if (arguments.size() > 3)
    compare_with_benchdnn(lists, arguments[1], core::parse_spec(arguments[2]),
                          std::stoi(arguments[3]));
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 1, "upstream INPUTS_FOLDER [BENCHDNN SPEC PROBLEMS]",
                  measure_upstream);
}
