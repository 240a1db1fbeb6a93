#pragma once
#include <atomic>
#include <map>
#include <span>

#include "runners/compare/isolate.hpp"

namespace upgate::runners {

// Checks cases on one side. They share launches while nothing fails; a failure counts only as far
// as it comes again in launches of its own. For one thread at a time.
class Checker {
 public:
  explicit Checker(const Worker& worker);

  // One side for each case. `done` counts them.
  [[nodiscard]] std::vector<core::Side> check(std::span<const cases::Case* const> cases,
                                              std::atomic<std::size_t>& done);
  // Gives a case that passed up to `launches` more chances to fail, in about `patience`.
  void doubt(const cases::Case& checked, core::Side& side, int launches, util::Seconds patience);

 private:
  // From the first case on, until one fails or the launch has had enough. Returns how many it took.
  std::size_t check_together(std::span<const cases::Case* const> cases,
                             std::span<core::Side> sides);
  [[nodiscard]] core::Side check_in(Launch& launch, const cases::Case& checked) const;
  [[nodiscard]] core::Side check_alone(const cases::Case& checked) const;
  [[nodiscard]] core::Side settled(const cases::Case& checked, const core::Side& failed);
  bool find_culprit(std::span<const cases::Case* const> cases, std::span<core::Side> sides);

  Worker worker_;
  std::map<std::string, int> steady_;  // by cause
  std::map<std::string, int> hangs_;   // by primitive
  int searches_ = 0;
};

}  // namespace upgate::runners
