#pragma once
#include <compare>
#include <optional>
#include <set>
#include <vector>

// A binary search that copes with versions that cannot be tested.
namespace upgate::analysis {

// Which end of the range a version behaves like. `neither`: the version is unusable, or fails in a
// third way.
enum class Reading { before, after, neither };

// The search for one change along a line of versions, which are numbered from 0.
class Bracket {
 public:
  // The search gives up once its span holds this many versions that read `neither`.
  static constexpr int most_skipped = 10;

  struct Span {
    std::size_t low = 0, high = 0;
    auto operator<=>(const Span&) const = default;
  };

  explicit Bracket(std::size_t last) : spans_{{0, last}} {}

  // The version to read next. Empty once the span cannot be narrowed.
  [[nodiscard]] std::optional<std::size_t> next() const;
  // Whether reading that version could narrow the span.
  [[nodiscard]] bool wants(std::size_t index) const;
  void record(std::size_t index, Reading reading);

  // Every span so far, from the whole line to the narrowest.
  [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }

 private:
  std::vector<Span> spans_;
  std::set<std::size_t> skipped_;
  int misses_ = 0;  // consecutive readings of `neither`
};

}  // namespace upgate::analysis
