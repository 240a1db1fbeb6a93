#include "runners/explore/slowdown_tracer.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/findings/findings.hpp"
#include "analysis/triggers/trigger_search.hpp"
#include "runners/worker/pair.hpp"
#include "util/text.hpp"

namespace upgate::runners {
using analysis::Glance;
namespace {

constexpr Sampling of_generated{.timing = 200us};
constexpr std::array screened_kinds{Kind::slower, Kind::creation_time};
constexpr int most_looks = 3, most_causes_alike = 4;
// Suspects share launches, in batches of about this length a pair, so that the deadline leaves few
// of them half done.
constexpr util::Seconds longest_pair = 400ms;
// A slower case is confirmed only if its cause has no quicker one.
constexpr util::Nanoseconds quick_run = 10ms;

bool is_unchanged(const Glance& glance) {
  return glance.implementation.baseline == glance.implementation.candidate;
}

// A change of implementation is a cause in itself. Without one, a cause may span several.
bool may_share_cause(const Glance& one, const Glance& other) {
  return is_unchanged(one) ? is_unchanged(other) : one.cause() == other.cause();
}

// The trial counts as slower from halfway to the first case's slowdown.
analysis::Trial slowdown_trial(Sampler& sampler, const cases::Case& tried, Kind kind,
                               const Glance& first, double slowdown) {
  using Answer = analysis::Trial::Answer;
  constexpr double clearly_slower = 2, clearly_alike = 4, close = 0.15;
  const double edge = std::min(std::sqrt(slowdown), clearly_slower);
  std::optional<Glance> glance;
  for (int looks = 1; looks <= most_looks; ++looks) {
    const auto sample = sampler.take(tried, layer_sampling(of_generated.timing));
    if (!sample.ran_on_both()) return {};
    if (!glance) glance = sample.glance(tried.id);
    glance->add(sample.glance(tried.id));
    if (!may_share_cause(first, *glance) ||
        (looks > 1 && std::abs(std::log(glance->ratio(kind) / edge)) > close))
      break;
  }
  const auto found = glance.value_or(Glance{});
  const bool shows = may_share_cause(first, found) && found.ratio(kind) >= edge;
  return {shows ? Answer::shows : Answer::absent,
          found.loses_enough(kind) &&
              found.ratio(kind) >= std::min(std::pow(slowdown, 0.75), clearly_alike),
          core::implementation_text(found.implementation)};
}

}  // namespace

SlowdownTracer::SlowdownTracer(const core::Sides<Worker>& workers, ReportBuilder builder)
    : workers_(workers), builder_(builder), networks_(analysis::networks_by_case(builder.report)) {}

bool SlowdownTracer::is_blocking(double slowdown) const {
  const auto& past = builder_.report.policy.slower_case_blocks_past;
  return past && slowdown > 1 + *past;
}

Sample SlowdownTracer::screen(Sampler& sampler, const cases::Case& screened) {
  const bool is_layer = networks_.contains(screened.id);
  const auto sampling = is_layer ? layer_sampling(of_generated.timing) : of_generated;
  auto sample = sampler.take(screened, sampling);
  const auto& [baseline, candidate] = sample.sides;
  if (is_layer && baseline.status == Status::ok && !cases::is_reference(baseline.implementation) &&
      candidate.status == Status::not_run && cases::is_reference(candidate.implementation))
    untimed_fallbacks_.push_back(sample.glance(screened.id));
  if (!sample.ran_on_both()) return sample;
  auto glance = sample.glance(screened.id);
  const auto is_suspect = [&](Kind kind) {
    return glance.is_suspect(kind, builder_.report.policy.thresholds);
  };
  // A slow creation is plain to see, and costly to repeat.
  for (int looks = 1; looks < most_looks && is_suspect(Kind::slower); ++looks) {
    const auto again = sampler.take(screened, sampling);
    if (!again.ran_on_both()) return again;
    glance.add(again.glance(screened.id));
    if (glance.run.candidate > quick_run) break;
  }
  for (const auto kind : screened_kinds) {
    if (is_suspect(kind)) suspects_.push_back({kind, screened, sample.sides, glance, is_layer});
  }
  return sample;
}

// One open suspect for each cause, with layers apart, in the order in which they are confirmed.
std::vector<SlowdownTracer::Suspect*> SlowdownTracer::choose() {
  const auto rank = [](const Suspect* suspect) {
    const auto time = suspect->glance.run.candidate;
    return std::tuple(suspect->kind == Kind::slower, suspect->is_layer, time < quick_run,
                      time < quick_run ? suspect->glance.ratio(suspect->kind) : -time.count());
  };
  std::map<std::tuple<Kind, bool, std::string>, Suspect*> best;
  for (auto& suspect : suspects_) {
    if (suspect.state != Suspect::State::open) continue;
    auto*& chosen = best[{suspect.kind, suspect.is_slower_layer(), suspect.glance.cause()}];
    if (chosen == nullptr || rank(&suspect) > rank(chosen)) chosen = &suspect;
  }
  auto chosen = util::map(best, [](auto& entry) { return entry.second; });
  std::ranges::stable_sort(chosen, std::greater{}, rank);
  chosen.resize(std::min(chosen.size(), analysis::Confirmation::most_suspects - confirming_));
  confirming_ += chosen.size();
  return chosen;
}

void SlowdownTracer::confirm(std::vector<Suspect*> batch, Clock::time_point deadline) {
  auto& report = builder_.report;
  std::map<Suspect*, analysis::Confirmation> evidence;
  for (auto* suspect : batch) evidence.try_emplace(suspect, report.policy, stage_);
  const auto is_decided = [&](Suspect* suspect) {
    const auto& own = evidence.at(suspect);
    if (suspect->state != Suspect::State::open) return true;
    if (own.is_open(suspect->kind, suspect->is_slower_layer())) return false;
    core::Result timed;
    own.conclude(timed);
    const auto& speed = suspect->kind == Kind::slower ? timed.speed : timed.creation;
    const bool is_slower = suspect->kind == Kind::slower
                               ? speed.change == core::Change::slower
                               : analysis::find_slower_creation(timed).has_value();
    suspect->state = is_slower ? Suspect::State::confirmed : Suspect::State::refuted;
    if (!is_slower) return true;
    suspect->slowdown = 1 / speed.speedup.value_or(1);
    const auto& id = suspect->suspected.id;
    if (!builder_.has(id)) builder_.add(suspect->suspected).sides = suspect->sides;
    auto& result = report.find_case(id);
    // The timing pass has the last word on its own cases, and a confirmed slowdown stays.
    if (result.is_in_timing_pass() || result.speed.change == core::Change::slower) return true;
    own.conclude(result);
    result.depth = core::Depth::screened;
    return true;
  };
  for (; !batch.empty(); std::erase_if(batch, is_decided)) {
    std::ranges::shuffle(batch, random_);
    Pair pair(workers_, deadline, random_);
    for (auto* suspect : batch) {
      if (Clock::now() >= deadline) throw DeadlinePassed{};
      const auto observation =
          pair.observe_briefly(script_of(suspect->suspected), suspect->glance.run);
      if (!observation) {
        suspect->state = Suspect::State::refuted;
        ++unconfirmed_;
        break;
      }
      evidence.at(suspect).add(*observation);
    }
  }
}

bool SlowdownTracer::explains(const Traced& traced, const Suspect& suspect) {
  const auto& trigger = traced.cause.trigger;
  if (traced.cause.kind != suspect.kind || !may_share_cause(traced.first, suspect.glance))
    return false;
  if (!trigger) return traced.is_like(suspect.glance);
  return analysis::meets(*trigger, suspect.suspected,
                         core::implementation_text(suspect.glance.implementation));
}

void SlowdownTracer::add_trigger(const Suspect& suspect, Clock::time_point deadline,
                                 core::TracedCause& cause) const try {
  Sampler sampler(workers_, deadline);
  cause.trigger =
      analysis::find_trigger(suspect.suspected, analysis::Limits::rough, [&](auto& tried) {
        return slowdown_trial(sampler, tried, suspect.kind, suspect.glance, suspect.slowdown);
      });
  if (!cause.trigger || !is_unchanged(suspect.glance)) return;
  // The smallest case gives the id, since other seeds lead to the same.
  const auto smallest = cases::parse_case(cause.trigger->smallest);
  if (const auto sample = sampler.take(smallest, layer_sampling()); sample.ran_on_both())
    cause.key = sample.glance(smallest.id).cause();
} catch (const DeadlinePassed&) {
  return;
}

void SlowdownTracer::attribute(const Suspect& suspect, Clock::time_point deadline) {
  auto* traced = util::find_if(traced_, [&](auto& each) { return explains(each, suspect); });
  if (traced == nullptr) {
    traced = &traced_.emplace_back(
        Traced{{.kind = suspect.kind, .key = suspect.glance.cause()}, suspect.glance});
    add_trigger(suspect, deadline, traced->cause);
  }
  traced->cause.cases.push_back(suspect.suspected.id);
  traced->may_block = traced->may_block || (suspect.is_layer && is_blocking(suspect.slowdown));
}

// A layer that may block needs evidence of its own, unless another layer of its cause blocks.
void SlowdownTracer::dismiss_explained() {
  constexpr double margin = 1.1;
  for (auto& suspect : suspects_) {
    if (suspect.state != Suspect::State::open) continue;
    const auto is_alike = [&](const Traced& each) {
      return each.cause.kind == suspect.kind && each.is_like(suspect.glance);
    };
    const bool may_block =
        suspect.is_slower_layer() && is_blocking(margin * suspect.glance.ratio(suspect.kind));
    const bool takes_any =
        suspect.is_layer || std::ranges::count_if(traced_, is_alike) >= most_causes_alike;
    auto* traced = util::find_if(traced_, [&](const Traced& each) {
      return (each.may_block || !may_block) &&
             (explains(each, suspect) || (takes_any && is_alike(each)));
    });
    if (traced == nullptr) continue;
    suspect.state = Suspect::State::explained;
    for (const auto& name : util::value_or(networks_, suspect.suspected.id))
      util::add_once(traced->cause.networks, name);
  }
}

void SlowdownTracer::trace(Clock::time_point deadline) {
  ++stage_;
  confirming_ = 0;
  dismiss_explained();
  for (auto chosen = choose(); !chosen.empty() && Clock::now() < deadline; chosen = choose()) {
    try {
      for (auto next = chosen.begin(); next != chosen.end();) {
        std::vector<Suspect*> batch;
        for (util::Seconds length{}; next != chosen.end() && length < longest_pair; ++next) {
          batch.push_back(*next);
          for (const auto which : core::both)
            length += 3ms + (*next)->glance.creation[which] + 4 * (*next)->glance.run[which];
        }
        confirm(batch, deadline);
      }
    } catch (const DeadlinePassed&) {
      std::erase_if(chosen, [](auto* suspect) { return suspect->state == Suspect::State::open; });
    }
    for (const auto* suspect : chosen) {
      if (suspect->state == Suspect::State::confirmed) attribute(*suspect, deadline);
    }
    dismiss_explained();
  }
  std::set<std::string> open;
  for (const auto& suspect : suspects_) {
    if (suspect.state != Suspect::State::open || suspect.kind != Kind::slower) continue;
    const auto is_alike = [&](auto& each) { return each.is_like(suspect.glance); };
    if (std::ranges::none_of(traced_, is_alike)) open.insert(suspect.glance.cause());
    if (suspect.is_layer && is_blocking(suspect.glance.ratio(suspect.kind)))
      builder_.report.open_layers.push_back(suspect.suspected.id);
  }
  unconfirmed_ += open.size();
  suspects_.clear();
}

void SlowdownTracer::conclude() {
  auto& report = builder_.report;
  for (const auto& traced : traced_) {
    auto& cause = report.causes.emplace_back(traced.cause);
    // Only now, since a wider trigger would have dismissed suspects of other causes.
    if (cause.trigger) analysis::widen(*cause.trigger, cases::parse_case(traced.first.id));
  }
  for (const auto& fallback : untimed_fallbacks_) {
    const auto blocks = [&](auto& each) { return each.may_block && each.is_like(fallback); };
    if (report.policy.slower_case_blocks_past && std::ranges::none_of(traced_, blocks))
      report.open_layers.push_back(fallback.id);
  }
  if (unconfirmed_ > 0)
    report.left_out.push_back({util::counted(unconfirmed_, "suspected slowdown"),
                               "timing has not confirmed them; raise --explore"});
}

}  // namespace upgate::runners
