#include "analysis/timing/screen.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/findings/findings.hpp"

namespace upgate::analysis {
namespace {

// The cost of a call itself differs by about this between releases.
constexpr util::Nanoseconds least_run_loss = std::chrono::microseconds(3);
constexpr std::size_t most_confirming_pairs = 16;

double screen_threshold_of(Kind kind, const core::Thresholds& thresholds) {
  return std::max(screen_threshold, kind == Kind::slower ? thresholds.of_case : thresholds[kind]);
}

}  // namespace

void Glance::add(const Glance& again) {
  for (const auto which : core::both) {
    run[which] = std::min(run[which], again.run[which]);
    creation[which] = std::min(creation[which], again.creation[which]);
  }
}

double Glance::ratio(Kind kind) const {
  const auto& [before, after] = kind == Kind::slower ? run : creation;
  return before.count() > 0 ? after / before : 1;
}

bool Glance::loses_enough(Kind kind) const {
  return kind == Kind::slower ? run.candidate - run.baseline >= least_run_loss
                              : creation.candidate - creation.baseline >= least_startup_loss;
}

bool Glance::is_suspect(Kind kind, const core::Thresholds& thresholds) const {
  return loses_enough(kind) && ratio(kind) > 1 + screen_threshold_of(kind, thresholds);
}

std::string Glance::cause() const {
  return primitive_of(id) + " " + core::implementation_text(implementation);
}

void sort_for_screening(std::vector<Glance>& glances, const core::Thresholds& thresholds) {
  const auto group_of = [&](const Glance& glance) {
    if (glance.is_suspect(Kind::slower, thresholds)) return 0;
    if (glance.is_suspect(Kind::creation_time, thresholds)) return 1;
    if (glance.implementation.baseline != glance.implementation.candidate) return 2;
    return glance.has_other_code ? 3 : 4;
  };
  std::ranges::stable_sort(glances, std::greater{}, [&](const Glance& glance) {
    return glance.ratio(group_of(glance) == 1 ? Kind::creation_time : Kind::slower);
  });
  std::map<std::pair<int, std::string>, int> turns;
  std::multimap<std::pair<int, int>, Glance> sorted;
  for (auto& glance : glances) {
    const int group = group_of(glance);
    const int turn = turns[{group, glance.cause()}]++;
    // A few slow creations of each cause are enough, and each takes long.
    constexpr int most_creations = 3, last_group = 5;
    const bool is_spare = group == 1 && turn >= most_creations;
    sorted.emplace(is_spare ? std::pair(last_group, turn) : std::pair(std::max(group, 1), turn),
                   std::move(glance));
  }
  glances.clear();
  for (auto& [place, glance] : sorted) glances.push_back(std::move(glance));
}

// The shares 1 / (n (n + 1)) of all stages add up to 1.
Confirmation::Confirmation(const core::Policy& policy, std::size_t stage)
    : thresholds_(policy.thresholds),
      blocks_past_(policy.slower_case_blocks_past),
      subjects_(2 * most_suspects * stage * (stage + 1)) {}

void Confirmation::add(const core::Observation& observation) {
  observations_.push_back(observation);
  runs_.add(observation.log_ratio);
  creations_.add(std::log(observation.creation.baseline / observation.creation.candidate));
}

core::Speed Confirmation::speed(Kind kind) const {
  return assess(kind == Kind::slower ? runs_ : creations_,
                {screen_threshold_of(kind, thresholds_), subjects_});
}

bool Confirmation::is_open(Kind kind, bool may_block) const {
  if (observations_.size() < 2) return true;
  if (observations_.size() >= most_confirming_pairs) return false;
  const auto found = speed(kind);
  const double slowdown = 1 / found.speedup.value_or(1);
  if (found.change != Change::slower) {
    // The first pairs get the benefit of the doubt.
    const double share = observations_.size() <= fewest_pairs ? 0.5 : 1;
    return slowdown > 1 + share * found.threshold.value_or(0);
  }
  const double edge = 1 / (1 + blocks_past_.value_or(0));
  return may_block && found.interval && found.interval->low < edge && edge < found.interval->high;
}

void Confirmation::conclude(core::Result& result) const {
  result.observations = observations_;
  result.speed = speed(Kind::slower);
  result.speed.time = median_times(observations_, &core::Observation::time);
  result.creation = speed(Kind::creation_time);
  result.creation.time = median_times(observations_, &core::Observation::creation);
}

}  // namespace upgate::analysis
