#pragma once
#include <compare>
#include <optional>
#include <set>
#include <vector>

namespace upgate::analysis {

// Which end a version in between is like. `neither` if it is unusable, or fails in a third way.
enum class Reading { before, after, neither };

// The search for one change along a line of versions, which are numbered from 0.
class Bracket {
 public:
  // With so many inside it that say nothing, it gives up.
  static constexpr int most_skipped = 10;

  struct Span {
    std::size_t low = 0, high = 0;
    auto operator<=>(const Span&) const = default;
  };

  explicit Bracket(std::size_t last) : spans_{{0, last}} {}

  // Empty once it cannot be narrowed.
  [[nodiscard]] std::optional<std::size_t> next() const;
  // Whether a reading of that version would tell it anything.
  [[nodiscard]] bool wants(std::size_t index) const;
  void record(std::size_t index, Reading reading);

  // From the whole line to the narrowest.
  [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }

 private:
  std::vector<Span> spans_;
  std::set<std::size_t> skipped_;
  int misses_ = 0;  // in a row
};

}  // namespace upgate::analysis
