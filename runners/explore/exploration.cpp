#include "runners/explore/exploration.hpp"

#include <fmt/core.h>

#include <numeric>

#include "analysis/findings/findings.hpp"
#include "core/report/privacy.hpp"
#include "runners/compare/passes.hpp"
#include "runners/explore/case_stream.hpp"
#include "runners/explore/failure_tracer.hpp"
#include "runners/explore/slowdown_tracer.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

// A search goes in stages, each of which checks, screens and traces. By default there is one, and
// it ends at a count, so that a rerun has the same cases. The times only guard against a slow host.
constexpr std::int64_t cases_in_a_stage = 24'000, emulated_cases = 1'200;
constexpr std::size_t screened_in_a_stage = 2'500;
constexpr util::Seconds longest_checking{100}, longest_screening{15}, longest_layers{70},
    longest_failure_tracing{20}, longest_slowdown_tracing{35};
// A shorter --explore shortens the tracing of slowdowns, down to this.
constexpr util::Seconds shortest_slowdown_tracing{5};
// Under --explore, the checks of a stage get this share of the time that is left.
constexpr double checking_share = 0.75;

class Exploration {
 public:
  Exploration(const Comparison& comparison, const core::Sides<Worker>& workers,
              ReportBuilder builder, util::Progress& progress)
      : comparison_(comparison),
        workers_(workers),
        report_(builder.report),
        cases_(builder.cases),
        progress_(progress),
        is_timed_(comparison.budget && !report_.emulated),
        lanes_(workers),
        failures_(workers, lanes_, builder),
        slowdowns_(workers, builder) {}

  void run(std::size_t first_layer, bool generates) {
    if (first_layer < cases_.size()) check_layers(first_layer);
    // A trigger could give a private case away.
    const auto hidden = core::private_cases(report_);
    for (std::size_t index = 0; const auto& result : report_.cases) {
      const auto& each = cases_[index++];
      if (!hidden.contains(each.id))
        failures_.add(each, result.sides, result.threads.value_or(report_.threads), true);
    }
    if (generates) {
      search();
    } else {
      trace();
    }
    failures_.conclude();
    slowdowns_.conclude();
  }

 private:
  // The layers go from the smallest to the largest, so that a time limit costs the fewest.
  void check_layers(std::size_t first) {
    std::vector<std::size_t> order(cases_.size() - first);
    std::iota(order.begin(), order.end(), first);
    std::ranges::stable_sort(
        order, {}, [&](auto index) { return cases::multiply_adds(cases_[index].problem); });
    std::size_t screened = 0;
    if (is_timed_) screened = screen_layers(order);
    const auto machine = installs::share_machine(progress_);
    if (screened < order.size()) sample_layers(std::span(order).subspan(screened));
    if (is_timed_ && screened < order.size())
      report_.left_out.push_back(
          {fmt::format("the speed of the {} largest layers of models", order.size() - screened),
           "this machine is too slow for them"});
    std::erase_if(
        order, [&](auto index) { return analysis::gravity_of(report_.cases[index].sides) == 0; });
    const auto checked = check_each(
        workers_, util::map(order, [&](auto index) { return cases_[index]; }), report_.threads);
    for (std::size_t place = 0; place < order.size(); ++place)
      report_.cases[order[place]].sides = checked[place];
  }

  // Returns how many were screened in time.
  std::size_t screen_layers(std::span<const std::size_t> order) {
    const auto machine = installs::take_machine(progress_);
    progress_.begin(
        fmt::format("Screening {} of real networks", util::counted(order.size(), "layer")));
    const auto deadline = from_now(longest_layers);
    Sampler sampler(workers_);
    std::size_t done = 0;
    for (; done < order.size() && Clock::now() < deadline; ++done) {
      auto& result = report_.cases[order[done]];
      result.sides = slowdowns_.screen(sampler, cases_[order[done]]).sides;
      progress_.advance(static_cast<double>(done) / static_cast<double>(order.size()));
    }
    return done;
  }

  void sample_layers(std::span<const std::size_t> order) {
    progress_.begin(
        fmt::format("Checking {} of real networks", util::counted(order.size(), "layer")));
    // Each lane holds a layer on both sides, and runs all threads.
    const auto count = std::max<std::size_t>(2, lanes_.count() / report_.threads);
    std::vector<std::future<void>> tasks;
    tasks.reserve(count);
    for (std::size_t first = 0; first < count; ++first) {
      tasks.push_back(lanes_.start([=, this](const Lane& lane) {
        Sampler sampler(lane.workers(report_.threads));
        for (auto place = first; place < order.size(); place += count)
          report_.cases[order[place]].sides =
              sampler.take(cases_[order[place]], layer_sampling()).sides;
      }));
    }
    for (auto& task : tasks) task.get();
  }

  void search() {
    auto& explored = report_.explored.emplace(core::Explored{.seed = comparison_.seed});
    CaseStream stream(comparison_.seed, report_.threads, is_timed_, lanes_);
    const auto& length = comparison_.exploring;
    const auto start = Clock::now();
    const auto left = [&]() -> util::Seconds {
      return length.value_or(0s) - (Clock::now() - start);
    };
    for (bool goes_on = true; goes_on; goes_on = left() > longest_screening) {
      const auto count = report_.emulated ? emulated_cases : cases_in_a_stage;
      const auto checking = length ? (is_timed_ ? checking_share : 1) * left() : longest_checking;
      auto glances = check_generated(stream, count, checking, explored);
      if (!length && explored.tried < count)
        report_.left_out.push_back({util::counted(count - explored.tried, "generated case"),
                                    "this machine is too slow for them; give --explore"});
      if (is_timed_)
        screen_generated(
            glances,
            length ? std::min<util::Seconds>(left(), longest_screening) : longest_screening,
            explored);
      trace();
    }
    for (const auto& [primitive, count] : stream.skipped())
      report_.left_out.push_back({util::counted(count, "generated " + primitive + " case"),
                                  "others of that primitive hung, or were very slow"});
  }

  void show_counts(const core::Explored& explored, double fraction) {
    progress_.describe(fmt::format("{} tried, {} found", util::counted(explored.tried, "case"),
                                   util::counted(failures_.count() + slowdowns_.count(), "cause")));
    progress_.advance(fraction);
  }

  std::vector<analysis::Glance> check_generated(CaseStream& stream, std::int64_t count,
                                                util::Seconds longest, core::Explored& explored) {
    const auto machine = installs::share_machine(progress_);
    progress_.begin(fmt::format("Exploring with seed {}", explored.seed));
    const auto start = Clock::now();
    const auto before = explored.tried;
    std::vector<analysis::Glance> glances;
    stream.run(count, from_now(longest), [&](auto& sampled, const Sample& sample, int threads) {
      failures_.add(sampled, sample.sides, threads, false);
      if (sample.ran_on_both() && is_timed_) glances.push_back(sample.glance(sampled.id));
      explored.cases += sample.sides.baseline.checked && sample.sides.candidate.checked ? 1 : 0;
      if (++explored.tried % CaseStream::cases_in_a_batch != 0) return;
      show_counts(explored, std::max(static_cast<double>(explored.tried - before) /
                                         static_cast<double>(count),
                                     (Clock::now() - start) / longest));
    });
    explored.checking += Clock::now() - start;
    return glances;
  }

  void screen_generated(std::vector<analysis::Glance>& glances, util::Seconds longest,
                        core::Explored& explored) {
    analysis::sort_for_screening(glances, report_.policy.thresholds);
    glances.resize(std::min(glances.size(), screened_in_a_stage));
    const auto machine = installs::take_machine(progress_);
    progress_.begin("Screening generated cases for speed");
    const auto start = Clock::now();
    Sampler sampler(workers_);
    for (const auto& glance : glances) {
      if (Clock::now() - start > std::max<util::Seconds>(longest, 1s)) break;
      const auto screened = cases::parse_case(glance.id);
      failures_.add(screened, slowdowns_.screen(sampler, screened).sides, report_.threads, false);
      ++explored.screened;
      show_counts(explored, (Clock::now() - start) / longest);
    }
    explored.screening += Clock::now() - start;
  }

  void trace() {
    {
      const auto machine = installs::share_machine(progress_);
      progress_.begin("Tracing failures to their causes");
      failures_.trace(from_now(longest_failure_tracing));
    }
    if (!is_timed_) return;
    const auto machine = installs::take_machine(progress_);
    progress_.begin("Confirming slowdowns, and tracing them to their causes");
    slowdowns_.trace(from_now(std::clamp(comparison_.exploring.value_or(longest_slowdown_tracing),
                                         shortest_slowdown_tracing, longest_slowdown_tracing)));
  }

  const Comparison& comparison_;
  const core::Sides<Worker>& workers_;
  core::Report& report_;
  std::vector<cases::Case>& cases_;
  util::Progress& progress_;
  bool is_timed_;
  Lanes lanes_;
  FailureTracer failures_;
  SlowdownTracer slowdowns_;
};

}  // namespace

void explore(const Comparison& comparison, const core::Sides<Worker>& workers,
             std::size_t first_layer, std::vector<cases::Case>& cases, core::Report& report,
             util::Progress& progress) {
  const auto& workloads = comparison.workloads;
  const auto* generated =
      util::find_if(workloads, [](auto& each) { return each.facts.is_generated; });
  const auto* suite =
      generated != nullptr ? generated : util::find(workloads, true, &core::Workload::has_networks);
  if (suite == nullptr) return;
  const ReportBuilder builder{report, cases, static_cast<std::size_t>(suite - workloads.data())};
  Exploration(comparison, workers, builder, progress).run(first_layer, generated != nullptr);
}

}  // namespace upgate::runners
