#pragma once
#include <functional>
#include <vector>

#include "analysis/search/suspects.hpp"
#include "runners/search/steps.hpp"

namespace upgate::runners {

// A suspect, and the two versions whose own comparison showed it.
struct Lead {
  analysis::Suspect suspect;
  core::Sides<core::Tried> ends;
  analysis::Bracket::Span span;  // their places on the line
  std::string limit;             // why they are no neighbours; empty if they are
};

// Bisects lines of versions. Every version that is built is read for all suspects that it can tell
// anything about.
class Narrowing {
 public:
  using Skipping = std::function<void(const Point& point, const std::string& reason)>;

  // `whole` has the suspects' workloads. `on_skip` hears of each unusable version.
  Narrowing(Steps& steps, const Comparison& whole, std::size_t most_builds, Skipping on_skip);

  // Takes leads whose span is the whole line. Each comes back with the narrowest span that new
  // launches confirm.
  [[nodiscard]] std::vector<Lead> narrow(const std::vector<Point>& line, std::vector<Lead> leads);
  // Several versions may each have changed the speed. Where `part` explains too little of `whole`,
  // these are the stretches before and after it that new launches show to have changed it too.
  [[nodiscard]] std::vector<Lead> rest_of(const std::vector<Point>& line, const Lead& whole,
                                          const Lead& part);

  [[nodiscard]] bool has_run_out() const { return has_run_out_; }

 private:
  enum class Purpose { reading, confirming };
  using Visit = std::function<void(std::size_t lead, const core::Report& report)>;

  void compare(const core::Sides<Point>& ends, const std::vector<Lead>& leads,
               const std::vector<std::size_t>& chosen, Purpose purpose, const Visit& visit);
  void read(const std::vector<Point>& line, std::size_t index, const std::vector<Lead>& leads,
            std::vector<analysis::Bracket>& brackets);
  // Returns those of the chosen that are not confirmed.
  std::vector<std::size_t> confirm_all(const std::vector<Point>& line, analysis::Bracket::Span span,
                                       std::vector<Lead>& leads,
                                       const std::vector<std::size_t>& chosen);

  Steps& steps_;
  const Comparison& whole_;
  std::size_t most_builds_;
  Skipping on_skip_;
  bool has_run_out_ = false;
};

}  // namespace upgate::runners
