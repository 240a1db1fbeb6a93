#pragma once
#include <algorithm>
#include <deque>

#include "util/time.hpp"

namespace upgate::workloads::log {

// The time during which any call was running. Calls overlap where several threads make them, or
// where one runs inside another.
class BusyTime {
 public:
  // Calls come roughly in the order in which they end.
  void add(util::Milliseconds start, util::Milliseconds length) {
    auto end = start + length;
    for (; !spans_.empty() && spans_.back().second >= start; spans_.pop_back()) {
      const auto [other_start, other_end] = spans_.back();
      total_ -= other_end - other_start;
      start = std::min(start, other_start);
      end = std::max(end, other_end);
    }
    spans_.emplace_back(start, end);
    total_ += end - start;
    if (spans_.size() > most_spans) spans_.pop_front();
  }

  [[nodiscard]] util::Milliseconds total() const { return total_; }

 private:
  static constexpr std::size_t most_spans = 1 << 16;

  std::deque<std::pair<util::Milliseconds, util::Milliseconds>> spans_;  // none overlap
  util::Milliseconds total_{};
};

}  // namespace upgate::workloads::log
