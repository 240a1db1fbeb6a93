#include "runners/worker/pair.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/timing/speedup.hpp"
#include "util/ranges.hpp"

namespace upgate::runners {
namespace protocol = core::protocol;
using Times = core::Sides<util::Nanoseconds>;
namespace {

// In a longer run, the extra cost of being the first is negligible.
constexpr util::Nanoseconds longest_run_twice = 20ms;

// Noise only ever adds time.
Times fastest_blocks(const core::Sides<protocol::Done>& turns) {
  return core::each_side([&](Which which) {
    return util::Nanoseconds(
        std::ranges::min(turns[which].blocks, {}, &protocol::Block::nanoseconds).nanoseconds);
  });
}

}  // namespace

Script script_of(const cases::Case& timed) { return {{{.problem = timed.problem}}}; }

Script script_of(const core::Workload& workload) {
  protocol::Chain chain{.slot = -1};
  for (const auto& layer : workload.layers)
    chain.links.push_back({static_cast<int>(layer.case_index), layer.inputs, layer.output});
  Script script{.chain = chain};
  for (int slot = 0; const auto& each : workload.cases)
    script.cases.push_back({slot++, each.problem});
  return script;
}

Pair::Pair(const core::Sides<Worker>& workers, Clock::time_point deadline, std::mt19937& random)
    : random_(random) {
  const auto first = any_side();
  for (const auto which : {first, other(first)})
    launches_[which] = std::make_unique<Launch>(workers[which], deadline);
  // Both sides place their buffers alike, so that a lucky placement cancels out. Pairs differ.
  (void)ask_both(protocol::Place{.seed = static_cast<std::uint32_t>(random_())});
}

Which Pair::any_side() { return core::both.at(random_() % 2); }

std::optional<Pair::Answers> Pair::ask_both(const protocol::Request& request) {
  return ask_in_turn({request, request}, any_side());
}

std::optional<Pair::Answers> Pair::ask_in_turn(const core::Sides<protocol::Request>& requests,
                                               Which first) {
  Answers answers;
  for (const auto which : {first, other(first)}) {
    auto done = launches_[which]->ask(requests[which]);
    if (!done) return std::nullopt;
    answers[which] = std::move(*done);
  }
  return answers;
}

std::optional<core::Observation> Pair::time_rounds(int slot, const BlockPlan& plan) {
  const auto turn = core::each_side([&](Which which) -> protocol::Request {
    return protocol::Time{
        .slot = slot, .iterations = plan.iterations[which], .blocks = plan.blocks};
  });
  std::vector firsts(plan.rounds / 2, Which::baseline);
  firsts.resize(plan.rounds, Which::candidate);
  std::ranges::shuffle(firsts, random_);

  std::vector<Times> rounds;
  util::Nanoseconds timed{};
  for (const auto first : firsts) {
    const auto turns = ask_in_turn(turn, first);
    if (!turns) return std::nullopt;
    rounds.push_back(fastest_blocks(*turns));
    for (const auto which : core::both) {
      for (const auto& block : (*turns)[which].blocks)
        timed += plan.iterations[which] * util::Nanoseconds(block.nanoseconds);
    }
  }
  auto observation = analysis::observe(rounds);
  observation.timed = timed;
  return observation;
}

// The order is random, so that no case is always charged for the library's own start-up.
std::optional<std::vector<Times>> Pair::prepare(const Script& script) {
  std::vector<std::size_t> order(script.cases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random_);
  std::vector<Times> creations(order.size());
  for (const auto index : order) {
    const auto prepared = ask_both(script.cases[index]);
    if (!prepared) return std::nullopt;
    for (const auto which : core::both)
      creations[index][which] = util::Nanoseconds((*prepared)[which].nanoseconds);
  }
  if (script.chain && !ask_both(*script.chain)) return std::nullopt;
  return creations;
}

std::optional<core::Observation> Pair::observe(const Script& script,
                                               const std::optional<Times>& expected) {
  const auto creations = prepare(script);
  if (!creations) return std::nullopt;

  // A first run generates code and faults pages in, so it is never part of a round.
  const protocol::Time once{.slot = script.slot()};
  const auto first_run = ask_both(once);
  if (!first_run) return std::nullopt;
  const auto first_time = fastest_blocks(*first_run);
  const bool sized =
      expected || std::min(first_time.baseline, first_time.candidate) > longest_run_twice;
  const auto sizing = sized ? first_run : ask_both(once);
  if (!sizing) return std::nullopt;

  auto observation = time_rounds(once.slot, plan_blocks(expected.value_or(fastest_blocks(*sizing)),
                                                        Clock::now() - idle_since_));
  idle_since_ = Clock::now();
  if (observation) {
    observation->creation = creations->front();
    observation->first_run = first_time;
  }
  return observation;
}

std::optional<core::Observation> Pair::observe_briefly(const Script& script,
                                                       const Times& expected) {
  const auto creations = prepare(script);
  if (!creations || !ask_both(protocol::Time{.slot = script.slot()})) return std::nullopt;
  auto plan = plan_blocks(expected);
  plan.rounds = 2;
  plan.blocks = std::min(plan.blocks, 2);
  auto observation = time_rounds(script.slot(), plan);
  if (observation) observation->creation = creations->front();
  return observation;
}

// The order stays the same within a run, so that every turn starts just after the other side's.
std::optional<analysis::LayerTimes> Pair::run_pass(int slot, std::span<const int> turns,
                                                   Which first) {
  analysis::LayerTimes run;
  for (const int count : turns) {
    const protocol::TimeLayers turn{slot, static_cast<int>(run.size()), count};
    const auto answers = ask_in_turn({turn, turn}, first);
    if (!answers) return std::nullopt;
    for (int layer = 0; layer < count; ++layer) {
      const auto& baseline = answers->baseline.blocks[layer];
      const auto& candidate = answers->candidate.blocks[layer];
      run.push_back(
          {{util::Nanoseconds(baseline.nanoseconds), util::Nanoseconds(candidate.nanoseconds)},
           baseline.descheduled || candidate.descheduled});
    }
  }
  return run;
}

std::optional<analysis::PassObservation> Pair::observe_pass(
    const Script& script, std::span<const util::Nanoseconds> guesses, util::Nanoseconds longest) {
  const auto creations = prepare(script);
  if (!creations || !script.chain) return std::nullopt;
  const auto case_of_layer = util::map(script.chain->links, &protocol::Link::slot);
  auto expected = util::map(case_of_layer, [&](int index) { return guesses[index]; });

  const auto start = Clock::now();
  std::vector<analysis::LayerTimes> runs;
  for (auto first = any_side();
       runs_again(runs.size(), Clock::now() - start, start - idle_since_, longest);
       first = other(first)) {
    auto run = run_pass(script.slot(), cut_into_turns(expected, random_), first);
    if (!run) return std::nullopt;
    for (std::size_t layer = 0; const auto& each : *run) {
      const auto time = (each.time.baseline + each.time.candidate) / 2;
      expected[layer] = runs.empty() ? time : std::min(expected[layer], time);
      ++layer;
    }
    runs.push_back(std::move(*run));
  }
  auto pass = analysis::observe_pass(runs, case_of_layer);
  for (std::size_t index = 0; const auto& creation : *creations) {
    pass.cases[index++].creation = creation;
    for (const auto which : core::both) pass.whole.creation[which] += creation[which];
  }
  return pass;
}

std::optional<core::Sides<std::int64_t>> Pair::weigh() {
  const auto answers = ask_both(protocol::Weigh{});
  if (!answers) return std::nullopt;
  return {{answers->baseline.bytes, answers->candidate.bytes}};
}

}  // namespace upgate::runners
