#pragma once
#include <string>
#include <vector>

#include "analysis/timing/speedup.hpp"

// The rules of the screen for speed, which times many cases roughly and confirms a few.
namespace upgate::analysis {

// The screen looks for no smaller change than this share.
inline constexpr double screen_threshold = 0.25;

// A rough timing of a case that ran on both sides. It is a reason to look, and never evidence.
struct Glance {
  std::string id;
  core::Sides<std::string> implementation;
  core::Sides<util::Nanoseconds> run, creation;  // `run` is 0 if it was not timed
  bool has_other_code = false;  // the generated kernels, the layouts or the scratchpad differ

  // Keeps the faster of each time, since noise only ever adds.
  void add(const Glance& again);
  // Candidate time / baseline time, for Kind::slower or Kind::creation_time.
  [[nodiscard]] double ratio(core::Kind kind) const;
  // Whether enough time is lost to be worth a report.
  [[nodiscard]] bool loses_enough(core::Kind kind) const;
  [[nodiscard]] bool is_suspect(core::Kind kind, const core::Thresholds& thresholds) const;
  // Equal for cases of one primitive with the same two implementations.
  [[nodiscard]] std::string cause() const;
};

// Puts suspects first, then cases with another implementation, then those with other code, and
// then the rest. Within each of these, the causes take turns.
void sort_for_screening(std::vector<Glance>& glances, const core::Thresholds& thresholds);

// Judges a suspect by pairs of fresh launches, which played no part in choosing it.
class Confirmation {
 public:
  // The most suspects that one stage of a search may confirm.
  static constexpr std::size_t most_suspects = 150;

  // Stages count from 1. However many there are, the chance that any calls a case slower that is
  // not half a threshold slower is at most half of `report_error`.
  Confirmation(const core::Policy& policy, std::size_t stage);

  void add(const core::Observation& observation);
  // Whether another pair could change what is reported of this kind.
  [[nodiscard]] bool is_open(core::Kind kind, bool may_block) const;
  // Fills in the observations, the speed and the creation.
  void conclude(core::Result& result) const;

 private:
  [[nodiscard]] core::Speed speed(core::Kind kind) const;

  core::Thresholds thresholds_;
  std::optional<double> blocks_past_;
  std::size_t subjects_;
  std::vector<core::Observation> observations_;
  Moments runs_, creations_;
};

}  // namespace upgate::analysis
