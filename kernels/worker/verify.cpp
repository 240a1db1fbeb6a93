#include "cases/implementation.hpp"
#include "kernels/process/guard.hpp"
#include "kernels/process/jit_map.hpp"
#include "kernels/reference/check.hpp"
#include "kernels/worker/requests.hpp"

namespace upgate::kernels {
namespace {
using core::protocol::Outcome;
using core::protocol::Phase;
using core::protocol::SymptomKind;

// A digest of each argument that the primitive must not change, by name.
std::map<std::string, std::size_t> digests_of_inputs(const Layer& layer) {
  std::map<std::string, std::size_t> digests;
  for (std::size_t index = 0; const auto& argument : layer.plan->arguments) {
    const auto& memory = layer.memories[index++];
    const bool in_place = std::ranges::count(layer.memories, memory.buffer, &Memory::buffer) > 1;
    if (argument.written || argument.pattern.empty() || in_place) continue;
    const auto bytes = memory.bytes();
    digests[argument.name] =
        std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  return digests;
}

void check_output(const Plan& plan, const Argument& argument, Memory memory,
                  const Expectations& expectations, double budget, Outcome& outcome) {
  if (!era::addressing_of(memory.layout)) memory = made_plain(plan, argument, memory);
  const Output whole{argument, era::addressing_of(memory.layout).value_or(Addressing{}),
                     memory.bytes()};
  if (argument.parts.empty()) check_values(whole, expectations.at(argument.name), outcome, budget);
  for (std::int64_t number = 0; const auto& name : argument.parts) {
    Operand operand = argument;
    operand.name = name;
    Output part{operand, whole.addressing, whole.memory};
    const auto axis = argument.stacked_axis;
    part.memory = part.memory.subspan(
        element_of(operand.tensor.type).bytes_of(part.addressing.offset(axis, number++)));
    for (auto* sizes : {&part.addressing.dims, &part.addressing.padded, &part.addressing.strides})
      sizes->erase(sizes->begin() + static_cast<int>(axis));
    check_values(part, expectations.at(name), outcome, budget);
  }
  // In place, the gaps hold the filler of the input that is overwritten.
  Operand filled = argument;
  filled.written =
      !plan.problem.in_place || (argument.name != "dst" && argument.name != "diff_src");
  check_surroundings({filled, whole.addressing, whole.memory}, outcome);
}

double time_run(const Layer& layer) {
  const auto start = std::chrono::steady_clock::now();
  layer.run();
  const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
  return std::max(1.0, took.count());
}

// The fastest of a few more runs, since a first run is cold. That hardly shows in a long one.
double rough_time(const Layer& layer, double first, double enough) {
  const double longest_repeated = 100 * enough;
  constexpr int most_runs = 16;
  double fastest = first;
  double spent = 0;
  for (int runs = 0; first < longest_repeated && runs < most_runs && spent < enough; ++runs) {
    const double time = time_run(layer);
    fastest = std::min(fastest, time);
    spent += time;
  }
  return fastest;
}

std::size_t digest_of_layouts(const Plan& plan) {
  std::string text;
  for (const auto& argument : plan.arguments) {
    if (!argument.tensor.present()) continue;
    for (const auto stride : era::addressing_of(argument.layout).value_or(Addressing{}).strides)
      text += std::to_string(stride) + ' ';
  }
  return std::hash<std::string>{}(text);
}

core::protocol::Done run_checked(const cases::Problem& problem, const Layer& layer, double budget,
                                 const Say& say) {
  const auto before = digests_of_inputs(layer);
  say(core::protocol::Step{Phase::execute});
  const double took = time_run(layer);
  say(core::protocol::Step{Phase::check, layer.plan->bytes()});

  auto outcome = inspect(problem, layer, budget);
  if (const auto damage = damaged_canary(); !damage.empty())
    report(outcome, SymptomKind::overrun, damage);
  for (const auto& [name, digest] : digests_of_inputs(layer)) {
    if (digest != before.at(name))
      report(outcome, SymptomKind::input, "it changes its input " + name);
  }
  return {.nanoseconds = took, .outcome = outcome};
}

core::protocol::Done overrun_of(const TooSmall& small) {
  return {.outcome = {SymptomKind::overrun,
                      "the library reports " + std::to_string(small.reported) + " bytes for " +
                          small.name + ", whose layout spans " + std::to_string(small.needed)}};
}

}  // namespace

Outcome inspect(const cases::Problem& problem, const Layer& layer, double budget) {
  Outcome outcome;
  const Inputs inputs(problem);
  auto expectations = expectations_of(problem, inputs);
  allow_for(layer.plan->implementation, problem, expectations);
  for (std::size_t index = 0; const auto& argument : layer.plan->arguments) {
    const auto& memory = layer.memories[index++];
    if (!argument.tensor.present()) continue;
    if (argument.written)
      check_output(*layer.plan, argument, memory, expectations, budget, outcome);
    const auto& tag = argument.tensor.tag;
    if (!argument.tensor.strides.empty() ||
        std::ranges::any_of(tag, [](char c) { return c < 'a'; }))
      outcome.sizes.push_back({argument.name, argument.tensor.strides.empty() ? tag : "strides",
                               std::ssize(memory.bytes())});
  }
  return outcome;
}

core::protocol::Done verify(const core::protocol::Check& request, const Say& say) try {
  const auto& problem = request.problem;
  if (problem.callers > 1) crowd_cache(problem, say);
  const auto layer = prepare(problem, Purpose::checking, say).layer;
  auto done = run_checked(problem, layer, full_budget, say);
  auto& outcome = done.outcome;
  if (problem.callers > 1 && outcome.symptom == SymptomKind::none)
    check_callers(problem, say, outcome);
  // The library's trace then ends with whether its cache had the primitive.
  if (outcome.symptom == SymptomKind::none) create(problem, Purpose::checking, [](auto&&) {});
  return done;
} catch (const TooSmall& small) {
  return overrun_of(small);
}

core::protocol::Done verify(const core::protocol::Screen& request, const Say& say) try {
  (void)take_jit_kernels();
  const auto creation = create(request.problem, Purpose::checking, say);
  const auto& plan = *creation.prepared.layer.plan;
  auto created = take_jit_kernels();
  created.layouts = digest_of_layouts(plan);
  created.scratchpad = creation.prepared.scratchpad;
  created.nanoseconds = creation.prepared.creation.count();
  say(created);
  if (!request.runs_reference && cases::is_reference(plan.implementation))
    throw Unsupported(Refusal::too_large, "its reference implementation would take too long");

  const auto layer = add_data(creation, Purpose::checking, say).layer;
  auto done = run_checked(request.problem, layer, quick_budget, say);
  if (done.outcome.symptom == SymptomKind::none)
    done.nanoseconds = rough_time(layer, done.nanoseconds, request.nanoseconds);
  return done;
} catch (const TooSmall& small) {
  return overrun_of(small);
}

}  // namespace upgate::kernels
