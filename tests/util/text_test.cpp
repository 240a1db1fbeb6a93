#include "util/text.hpp"

#include "tests/support/common.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"

namespace upgate::test {
namespace {

TEST(Text, AShellLineKeepsTextAsText) {
  const std::vector<std::string> arguments{"upgate", "git:a#b", "it's $HOME", ""};
  EXPECT_EQ(util::shell_line(arguments), R"(upgate 'git:a#b' 'it'\''s $HOME' '')");
}

TEST(Error, TakesBracesInAMessageOrAValueAsText) {
  EXPECT_STREQ(util::InputError("write {} there").what(), "write {} there");
  EXPECT_STREQ(util::InputError("'{}' has {}", "{0}", 2).what(), "'{0}' has 2");
}

TEST(Digest, MatchesTheStandardsExample) {
  const TemporaryFolder folder;
  EXPECT_EQ(util::sha256_of_file(put(folder / "abc", "abc")),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_THAT(error_of([&] { return util::sha256_of_file(folder / "none"); }), HasSubstr("none"));
}

}  // namespace
}  // namespace upgate::test
