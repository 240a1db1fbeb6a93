#include "runners/worker/pair.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/timing/speedup.hpp"

namespace upgate::runners {
namespace protocol = core::protocol;
using Times = core::Sides<util::Nanoseconds>;
namespace {

// Short, so that most blocks escape the interruptions of the host.
constexpr util::Nanoseconds block_length = 250us;
// A turn starts with cold caches and sleeping threads. That no longer shows in an iteration
// longer than this, so its turn has a single block.
constexpr util::Nanoseconds longest_repeated = 5ms;
// For a longer iteration, the budget is better spent on more launches than on more rounds.
constexpr util::Nanoseconds longest_with_many_rounds = 250ms;
// Rounds go on until they have taken this many times as long as their preparation, up to a limit:
// a small effect needs many pairs more than it needs long pairs.
constexpr double rounds_to_preparation = 2.7;
constexpr util::Nanoseconds longest_rounds = 1s;
constexpr int most_rounds = 24;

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

BlockPlan plan_blocks(const Times& time, util::Nanoseconds preparation) {
  const auto [shorter, longer] = std::minmax(time.baseline, time.candidate);
  BlockPlan plan{.blocks = longer > longest_repeated ? 1 : longer > block_length ? 3 : 4};
  util::Nanoseconds round{};
  for (const auto which : core::both) {
    // Sides of similar speed run the same count, so that a block's overhead cancels out.
    const auto basis = longer > 4 * shorter ? time[which] : shorter;
    plan.iterations[which] = std::llround(std::ceil(block_length / basis));
    round += plan.blocks * plan.iterations[which] * time[which];
  }
  const double fewest = longer > longest_with_many_rounds ? 2 : plan.blocks == 1 ? 4 : 6;
  const auto wanted =
      std::min<util::Nanoseconds>(rounds_to_preparation * preparation, longest_rounds);
  const double rounds = std::clamp<double>(wanted / round, fewest, most_rounds);
  plan.rounds = 2 * static_cast<int>(std::lround(rounds / 2));
  return plan;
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

std::optional<core::Observation> Pair::observe(const Script& script,
                                               const std::optional<Times>& expected) {
  Times creation;
  for (const auto& prepare : script.cases) {
    const auto prepared = ask_both(prepare);
    if (!prepared) return std::nullopt;
    for (const auto which : core::both)
      creation[which] += util::Nanoseconds((*prepared)[which].nanoseconds);
  }
  if (script.chain && !ask_both(*script.chain)) return std::nullopt;

  // A first run generates code and faults pages in, so it is never part of a round.
  const protocol::Time once{.slot = script.slot()};
  const auto first_run = ask_both(once);
  if (!first_run) return std::nullopt;
  const auto first_time = fastest_blocks(*first_run);
  // In a long run, the extra cost of being the first is negligible.
  const bool sized =
      expected || std::min(first_time.baseline, first_time.candidate) > 4 * longest_repeated;
  const auto sizing = sized ? first_run : ask_both(once);
  if (!sizing) return std::nullopt;

  auto observation = time_rounds(once.slot, plan_blocks(expected.value_or(fastest_blocks(*sizing)),
                                                        Clock::now() - idle_since_));
  idle_since_ = Clock::now();
  if (observation) {
    observation->creation = creation;
    observation->first_run = first_time;
  }
  return observation;
}

std::optional<core::Sides<std::int64_t>> Pair::weigh() {
  const auto answers = ask_both(protocol::Weigh{});
  if (!answers) return std::nullopt;
  return {{answers->baseline.bytes, answers->candidate.bytes}};
}

}  // namespace upgate::runners
