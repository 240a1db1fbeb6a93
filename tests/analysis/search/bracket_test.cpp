#include "analysis/search/bracket.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using analysis::Bracket;
using analysis::Reading;

struct Bisected {
  std::vector<Bracket::Span> spans;
  std::size_t builds = 2;
};

// As a bisection does: each version that is built is read for all.
Bisected bisected(std::size_t last, const std::vector<std::size_t>& culprits,
                  const std::set<std::size_t>& unbuildable) {
  std::vector brackets(culprits.size(), Bracket(last));
  Bisected result;
  for (const auto& leader : brackets) {
    for (; const auto index = leader.next(); ++result.builds) {
      for (std::size_t each = 0; each < culprits.size(); ++each) {
        if (!brackets[each].wants(*index)) continue;
        brackets[each].record(*index, unbuildable.contains(*index) ? Reading::neither
                                      : *index >= culprits[each]   ? Reading::after
                                                                   : Reading::before);
      }
    }
    result.spans.push_back(leader.spans().back());
  }
  return result;
}

TEST(Brackets, NameAnyTwoCulpritsOf64In16BuildsThoughTheMiddleDoesNotBuild) {
  for (const auto& unbuildable :
       std::vector<std::set<std::size_t>>{{}, {31, 32}, {30, 31, 32, 33}, {10, 11, 12, 40}}) {
    const auto can_be_named = [&](auto at) {
      return !unbuildable.contains(at) && !unbuildable.contains(at - 1);
    };
    std::size_t most = 0;
    for (std::size_t one = 1; one < 64; ++one) {
      for (std::size_t two = 1; two < 64; ++two) {
        if (!can_be_named(one) || !can_be_named(two)) continue;
        const auto [spans, builds] = bisected(63, {one, two}, unbuildable);
        ASSERT_THAT(spans, ElementsAre(Bracket::Span{one - 1, one}, Bracket::Span{two - 1, two}));
        most = std::max(most, builds);
      }
    }
    EXPECT_LE(most, unbuildable.empty() ? 13U : 16U) << unbuildable.size();
  }
}

TEST(Brackets, GiveARangeAroundWhatDoesNotBuildAndLeaveALongRunAlone) {
  EXPECT_THAT(bisected(63, {21}, {20, 21, 22}).spans, ElementsAre(Bracket::Span{19, 23}));
  std::set<std::size_t> run;
  for (std::size_t index = 300; index < 700; ++index) run.insert(index);
  const auto beside = bisected(1000, {850}, run);
  EXPECT_THAT(beside.spans, ElementsAre(Bracket::Span{849, 850}));
  EXPECT_LE(beside.builds, 22U);
  const auto inside = bisected(1000, {500}, run);
  EXPECT_TRUE(inside.spans[0].low < 300 && inside.spans[0].high >= 700);
  EXPECT_LE(inside.builds, 20U);
}

}  // namespace
}  // namespace upgate::test
