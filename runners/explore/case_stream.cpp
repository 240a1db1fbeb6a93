#include "runners/explore/case_stream.hpp"

#include <fmt/format.h>

#include <bit>
#include <set>

#include "cases/implementation.hpp"

namespace upgate::runners {
namespace {

// One batch in this many runs on several threads. Those share cores, so their times mean nothing.
constexpr std::size_t batches_to_one_threaded = 4;
constexpr int most_shared_threads = 4;
// A primitive is left out for the rest of a run once it has hung this often.
constexpr int most_sampled_hangs = 2;

// How many batches may be unheard of when this one is drawn. A short search needs to be steered
// soon, and a long one to fill many cores.
std::size_t lag_of(std::size_t batch) { return std::clamp<std::size_t>(batch / 4, 4, 64); }

// Sizes count only by their magnitude, or nearly every case would have code of its own.
std::string code_of(const Sample& sample, Which which) {
  const auto made = sample.created[which].value_or(core::protocol::Created{});
  const auto magnitude = [](std::int64_t size) {
    return std::bit_width(static_cast<std::uint64_t>(std::max<std::int64_t>(size, 0)));
  };
  return fmt::format("{} {} {} {}", sample.sides[which].implementation,
                     fmt::join(std::set(made.kernels.begin(), made.kernels.end()), " "),
                     magnitude(std::ssize(made.kernels)), magnitude(made.code_bytes) / 2);
}

// Failures play no part, since a memory bug may show in one run and not in the next.
workloads::Generator::Feedback feedback_of(const Sample& sample) {
  const auto code = core::each_side([&](Which which) { return code_of(sample, which); });
  const auto is_optimised = [&](Which which) {
    return sample.created[which] && !cases::is_reference(sample.sides[which].implementation);
  };
  return {
      .has_run = sample.created.baseline || sample.created.candidate,
      .code = std::hash<std::string>{}(code.baseline + "\n" + code.candidate),
      .differs = code.baseline != code.candidate ||
                 (sample.created.baseline && sample.created.candidate && sample.has_other_code()),
      .is_reference = std::ranges::none_of(core::both, is_optimised)};
}

bool has_hung(const Sample& sample) {
  return std::ranges::any_of(core::both, [&](Which which) {
    const auto& side = sample.sides[which];
    return side.status == Status::timeout || side.refusal == core::protocol::Refusal::too_slow;
  });
}

}  // namespace

CaseStream::CaseStream(std::uint32_t seed, int threads, bool is_timed, Lanes& lanes)
    : generator_(seed), threads_(threads), is_timed_(is_timed), lanes_(lanes) {}

void CaseStream::start_batch() {
  const bool is_threaded = ++started_ % batches_to_one_threaded == 0;
  Batch batch{.threads = is_threaded ? std::min(threads_, most_shared_threads) : 1};
  while (std::ssize(batch.cases) < cases_in_a_batch) {
    auto [draw, made] = generator_.next();
    batch.draws.push_back(std::move(draw));
    batch.cases.push_back(std::move(made));
  }
  const Sampling sampling{.timing = is_timed_ && batch.threads == 1 ? 40us : 0us};
  running_.push_back(
      lanes_.start([batch = std::move(batch), sampling, hangs = hangs_](const Lane& lane) mutable {
        Sampler sampler(lane.workers(batch.threads));
        for (const auto& each : batch.cases) {
          auto& of_primitive = hangs[each.problem.kind];
          const bool skips = of_primitive >= most_sampled_hangs;
          if (skips) batch.skipped.push_back(each.problem.kind);
          batch.samples.push_back(skips ? Sample{} : sampler.take(each, sampling));
          of_primitive += has_hung(batch.samples.back()) ? 1 : 0;
        }
        return std::move(batch);
      }));
}

void CaseStream::finish_batch(const Receiver& receive) {
  auto batch = running_.front().get();
  running_.pop_front();
  for (const auto& primitive : batch.skipped) ++skipped_[primitive];
  auto& feedback = feedback_.emplace_back();
  for (std::size_t index = 0; const auto& sample : batch.samples) {
    const auto& sampled = batch.cases[index];
    feedback.emplace_back(std::move(batch.draws[index++]), feedback_of(sample));
    hangs_[sampled.problem.kind] += has_hung(sample) ? 1 : 0;
    receive(sampled, sample, batch.threads);
  }
}

void CaseStream::run(std::int64_t count, Clock::time_point deadline, const Receiver& receive) {
  const auto start = Clock::now();
  const auto before = started_;
  hangs_.clear();
  for (; count > 0; count -= cases_in_a_batch) {
    const auto lag = lag_of(started_);
    while (running_.size() > std::min(lag, 2 * lanes_.count())) finish_batch(receive);
    // The batches that are still running will take about as long as the finished ones did.
    const auto finished = static_cast<int>(started_ - before - running_.size());
    const auto queued = (Clock::now() - start) / std::max(finished, 1) * std::ssize(running_);
    if (started_ > before && Clock::now() + queued >= deadline) break;
    for (; feedback_.size() + running_.size() > lag; feedback_.pop_front()) {
      for (const auto& [draw, feedback] : feedback_.front()) generator_.learn(draw, feedback);
    }
    start_batch();
  }
  while (!running_.empty()) finish_batch(receive);
}

}  // namespace upgate::runners
