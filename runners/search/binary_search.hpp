#pragma once
#include <functional>
#include <vector>

#include "analysis/search/bisection.hpp"
#include "runners/search/step_journal.hpp"

// Finds where, in an ordered list of versions, each suspect changed.
namespace upgate::runners {

// A suspect, and the two versions whose direct comparison showed it.
struct TrackedSuspect {
  analysis::Suspect suspect;
  core::Sides<core::Tried> ends;
  analysis::Bracket::Span span;  // the indices of `ends` in the list of versions
  std::string limit;             // why the span is not narrower; empty if the ends are adjacent
};

// Builds are expensive, so each version that is built is tested for every suspect whose span it
// could narrow.
class BinarySearch {
 public:
  using SkipHandler = std::function<void(const Revision& revision, const std::string& reason)>;

  // `comparison` must hold the suspects' workloads. `on_skip` is called for each unusable version.
  BinarySearch(StepJournal& journal, const Comparison& comparison, std::size_t most_builds,
               SkipHandler on_skip);

  // Takes suspects that changed between the first and the last of `versions`. Returns each with the
  // narrowest span that new launches confirm.
  [[nodiscard]] std::vector<TrackedSuspect> narrow(const std::vector<Revision>& versions,
                                                   std::vector<TrackedSuspect> suspects);
  // Several versions may each have changed the speed. If `part` explains too little of `whole`,
  // this measures the spans before and after `part`, and returns each span that shows a change too.
  [[nodiscard]] std::vector<TrackedSuspect> rest_of(const std::vector<Revision>& versions,
                                                    const TrackedSuspect& whole,
                                                    const TrackedSuspect& part);

  // Whether a search has stopped at `most_builds`.
  [[nodiscard]] bool has_run_out() const { return has_run_out_; }

 private:
  enum class Purpose { reading, confirming };
  using ReportHandler = std::function<void(std::size_t suspect, const core::Report& report)>;

  void compare(const core::Sides<Revision>& ends, const std::vector<TrackedSuspect>& suspects,
               const std::vector<std::size_t>& chosen, Purpose purpose,
               const ReportHandler& on_report);
  void read(const std::vector<Revision>& versions, std::size_t index,
            const std::vector<TrackedSuspect>& suspects, std::vector<analysis::Bracket>& brackets);
  // Returns the indices in `chosen` whose suspects were not confirmed.
  std::vector<std::size_t> confirm_all(const std::vector<Revision>& versions,
                                       analysis::Bracket::Span span,
                                       std::vector<TrackedSuspect>& suspects,
                                       const std::vector<std::size_t>& chosen);

  StepJournal& journal_;
  const Comparison& comparison_;
  std::size_t most_builds_;
  SkipHandler on_skip_;
  bool has_run_out_ = false;
};

}  // namespace upgate::runners
