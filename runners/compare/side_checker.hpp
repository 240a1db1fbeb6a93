#pragma once
#include <atomic>
#include <map>
#include <span>

#include "runners/compare/isolate.hpp"

// One side's part of the checking pass.
namespace upgate::runners {

// Checks cases on one side. Cases share a launch while nothing fails. A failure counts only if it
// recurs in launches of its own. Not thread-safe.
class Checker {
 public:
  explicit Checker(const Worker& worker);

  // Returns a side for each case. `done` counts the cases as they finish.
  [[nodiscard]] std::vector<core::Side> check(std::span<const cases::Case* const> cases,
                                              std::atomic<std::size_t>& done);
  // Runs a case that passed up to `launches` more times, for about `patience` at most.
  void recheck(const cases::Case& checked, core::Side& side, int launches, util::Seconds patience);

 private:
  // Checks cases in one launch, until one fails or the launch is full. Returns how many it checked.
  std::size_t check_together(std::span<const cases::Case* const> cases,
                             std::span<core::Side> sides);
  [[nodiscard]] core::Side check_in(Launch& launch, const cases::Case& checked) const;
  [[nodiscard]] core::Side check_alone(const cases::Case& checked) const;
  [[nodiscard]] core::Side settled(const cases::Case& checked, const core::Side& failed);
  bool find_culprit(std::span<const cases::Case* const> cases, std::span<core::Side> sides);

  Worker worker_;
  std::map<std::string, int> steady_;  // steady failures, by cause
  std::map<std::string, int> hangs_;   // by primitive
  int searches_ = 0;
};

}  // namespace upgate::runners
