// Plants faults under random conditions, and counts those that an upgate program finds unaided.

#include <fmt/core.h>

#include <iostream>
#include <set>

#include "analysis/triggers/trigger_search.hpp"
#include "benchmarks/support/bench.hpp"
#include "benchmarks/support/conditional_faults.hpp"
#include "installs/sources.hpp"
#include "runners/compare/contenders.hpp"
#include "system/files.hpp"
#include "util/text.hpp"
#include "workloads/explore/generator.hpp"

namespace upgate::benchmarks {
namespace {

constexpr int faults_of_a_kind = 50, sampled_cases = 20'000;
// A trigger is right if this share of the sampled cases that meet it have the fault, and the
// reverse.
constexpr double least_agreement = 0.8;

// A case, and the faults that the planted library gives it.
struct Hit {
  cases::Case tested;
  std::string implementation;
  std::set<std::size_t> faults;
};

// Asks the planted library, which holds all faults.
class Witness {
 public:
  explicit Witness(runners::Worker worker) : worker_(std::move(worker)) {
    worker_.command.environment["PLANTED_HITS"] = "1";
  }

  // Empty if the library does not create the case.
  std::optional<Hit> ask(const cases::Case& tested) {
    if (!launch_ || launch_->failure()) launch_ = std::make_unique<runners::Launch>(worker_);
    const auto start = fs::file_size(worker_.log);
    const bool is_created = launch_->ask(core::protocol::Create{tested.problem}).has_value();
    if (launch_->refusal() != core::protocol::Refusal::error) launch_->forget_refusal();
    if (!is_created) return std::nullopt;
    Hit hit{tested, launch_->implementation()};
    for (const auto& word : util::words(system::read_file(worker_.log, start))) {
      if (const auto number = util::parse_number<std::size_t>(word)) hit.faults.insert(*number);
    }
    return hit;
  }

 private:
  runners::Worker worker_;
  std::unique_ptr<runners::Launch> launch_;
};

std::vector<Hit> sample_hits(Witness& witness, unsigned seed) {
  workloads::Generator generator(seed);
  std::vector<Hit> hits;
  while (hits.size() < sampled_cases) {
    const auto [draw, drawn] = generator.next();
    const auto hit = witness.ask(drawn);
    generator.learn(draw, {.has_run = hit.has_value()});
    if (hit) hits.push_back(*hit);
  }
  return hits;
}

double agreement_of(const core::Trigger& trigger, std::size_t fault,
                    const std::vector<Hit>& sample) {
  double meeting = 0;
  double faulty = 0;
  double both = 0;
  for (const auto& hit : sample) {
    const bool meets = analysis::meets(trigger, hit.tested, hit.implementation);
    meeting += meets ? 1 : 0;
    faulty += hit.faults.contains(fault) ? 1 : 0;
    both += meets && hit.faults.contains(fault) ? 1 : 0;
  }
  return both / std::max({meeting, faulty, 1.0});
}

// A fault is found by a new finding of its kind, in a case that has no other fault of that kind.
// Returns the triggers of the findings that found each.
std::map<std::size_t, std::vector<core::Trigger>> found_in(const core::Report& report,
                                                           const std::set<std::size_t>& planted,
                                                           Witness& witness) {
  std::map<std::size_t, std::vector<core::Trigger>> found;
  for (const auto& finding : report.findings) {
    const bool is_slow = finding.kind == core::Kind::slower;
    if (!finding.is_worse() || (!is_slow && finding.kind != core::Kind::wrong_result)) continue;
    std::set<std::size_t> own;
    for (const auto& id : finding.cases) {
      auto faults = witness.ask(cases::parse_case(id)).value_or(Hit{}).faults;
      std::erase_if(faults, [&](auto fault) {
        return !planted.contains(fault) || (fault % 2 == 1) != is_slow;
      });
      if (faults.size() == 1) own.merge(faults);
    }
    for (const auto fault : own) util::append(found[fault], finding.triggers);
  }
  return found;
}

void count_discoveries(const Arguments& arguments) {
  Bench bench;
  const auto seed = static_cast<unsigned>(std::stoul(arguments[1]));
  const auto rounds = std::stoul(arguments[2]);
  const auto faults = draw_faults(seed, faults_of_a_kind);
  const auto real = installs::from_debian(bench.real(), bench.cache, bench.quiet);
  const auto folder = fs::absolute("build/benchmarks/installs/conditions");
  const auto report_file = [&](std::size_t round) {
    return folder.parent_path() / fmt::format("discover-{}.json", round);
  };
  std::vector<std::set<std::size_t>> planted(rounds);
  for (std::size_t fault = 0; fault < faults.size(); ++fault)
    planted[fault / 2 % rounds].insert(fault);
  for (std::size_t round = 0; round < rounds; ++round) {
    const auto spec = plant_faults(
        real.tree, folder, util::map(planted[round], [&](auto fault) { return faults[fault]; }));
    Strings command{
        fs::absolute(arguments[0]), "compare", bench.real().text(), spec.text(), "--json",
        report_file(round)};
    command.insert(command.end(), arguments.begin() + 3, arguments.end());
    const auto start = system::Clock::now();
    const auto output = system::run({command});
    if (output.exit.code == 2) throw std::runtime_error(output.err);
    std::cout << fmt::format("run {}: {:.0f} s\n", round + 1,
                             util::Seconds(system::Clock::now() - start).count());
  }

  const auto all = plant_faults(real.tree, folder, faults);
  const runners::Contenders contenders({.specs = {all, all}}, bench.cache, bench.quiet);
  Witness witness(contenders.workers().candidate);
  std::map<std::size_t, std::vector<core::Trigger>> found;
  for (std::size_t round = 0; round < rounds; ++round)
    found.merge(found_in(core::parse_report(system::read_file(report_file(round))), planted[round],
                         witness));
  const auto sample = sample_hits(witness, seed);
  std::array<int, 2> counts{};
  std::array<int, 2> right{};
  for (std::size_t fault = 0; fault < faults.size(); ++fault) {
    std::pair<double, std::string> best;
    for (const auto& trigger : util::value_or(found, fault))
      best = std::max(best, {agreement_of(trigger, fault, sample), trigger.text()});
    counts.at(fault % 2) += found.contains(fault) ? 1 : 0;
    right.at(fault % 2) += best.first >= least_agreement ? 1 : 0;
    std::cout << fmt::format(
        "{} {} ({} sampled): {:.2f} {}\n", found.contains(fault) ? "found " : "MISSED",
        faults[fault],
        std::ranges::count_if(sample, [&](auto& hit) { return hit.faults.contains(fault); }),
        best.first, best.second);
  }
  std::cout << fmt::format(
      "Of {} each: {} wrong results, {} with the right trigger; {} slowdowns, {} with the right "
      "trigger\n",
      faults_of_a_kind, counts[0], right[0], counts[1], right[1]);
}

}  // namespace
}  // namespace upgate::benchmarks

int main(int count, char** words) {
  using namespace upgate::benchmarks;
  return run_main(count, words, 3, "discover PROGRAM SEED RUNS [FLAG...]", count_discoveries);
}
