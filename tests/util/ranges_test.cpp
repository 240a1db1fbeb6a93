#include "util/ranges.hpp"

#include <map>

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

TEST(Ranges, FindGivesTheFirstMatchOrNull) {
  using Entry = std::pair<int, char>;
  const std::vector<Entry> entries{{1, 'a'}, {2, 'b'}, {2, 'c'}};
  EXPECT_EQ(util::find(entries, 2, &Entry::first), &entries[1]);
  EXPECT_EQ(util::find(entries, 3, &Entry::first), nullptr);
  EXPECT_TRUE(util::has(entries, 'c', &Entry::second));
  EXPECT_FALSE(util::has(entries, 'd', &Entry::second));
  EXPECT_EQ(util::value_or(std::map<int, char>{{1, 'a'}}, 2, 'z'), 'z');
}

TEST(Ranges, TwoLiteralsAreAppendedAsTwoTexts) {
  std::vector<std::string> words{"a"};
  util::append(words, {"--case", "b"});
  util::add_once(words, "a");
  util::add_once(words, "c");
  EXPECT_THAT(words, ElementsAre("a", "--case", "b", "c"));
}

}  // namespace
}  // namespace upgate::test
