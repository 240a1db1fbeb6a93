#include "installs/commit_path.hpp"

#include "tests/support/git_repository.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

// Releases are on branches, as upstream's are.
class Lineage : public testing::Test {
 protected:
  void SetUp() override {
    for (const std::string series : {"v1.8", "v1.9", "v1.10"}) {
      origin.change({}, "towards " + series);
      origin.branch("rls-" + series);
      for (const auto* ending : {"-rc", "", ".1"}) origin.release(series + ending);
      origin.branch("main", "main");
    }
    origin.branch("side", "main");
    origin.change({}, "on a side branch");
    origin.branch("main", "main");
    origin.change({}, "beside it");
    origin.git({"merge", "--quiet", "--no-ff", "--message=merged", "side"});
    mirror = std::make_unique<installs::Repository>(
        core::parse_spec("git:" + origin.folder().string() + "#main"), cache, quiet);
    (void)mirror->resolve();
  }

  std::string at(const std::string& ref) { return origin.git({"rev-parse", ref + "^{commit}"}); }

  std::string releases(const std::string& from, const std::string& to) {
    return util::join(installs::releases_between(*mirror, at(from), at(to)), " ");
  }

  // A dropped commit has a minus.
  std::vector<std::string> path(const std::string& from, const std::string& to) {
    std::vector<std::string> subjects;
    const auto steps = installs::path_between(*mirror, at(from), at(to));
    subjects.reserve(steps.size());
    for (const auto& [next, change] : steps)
      subjects.push_back((change.is_dropped ? "-" : "") + change.subject);
    EXPECT_TRUE(steps.empty() || steps.back().to == at(to));
    return subjects;
  }

  TemporaryFolder folder;
  GitRepository origin{folder / "origin"};
  util::Progress quiet;
  installs::Cache cache{folder / "cache"};
  std::unique_ptr<installs::Repository> mirror;
};

TEST_F(Lineage, TheReleasesBetweenAreFormalAndInTheOrderOfTheirVersions) {
  EXPECT_EQ(releases("v1.8", "v1.10.1"), "v1.8.1 v1.9 v1.9.1 v1.10");
  EXPECT_EQ(releases("v1.8.1", "v1.9.1"), "v1.9") << "1.10 forks off before 1.9.1 too";
  EXPECT_EQ(releases("v1.9.1", "main"), "v1.10 v1.10.1");
  EXPECT_EQ(releases("v1.10", "v1.8"), "");
}

TEST_F(Lineage, TheWayLeadsBackAlongOneBranchAndForwardAlongTheOther) {
  EXPECT_THAT(path("v1.8", "v1.9-rc"), ElementsAre("-work for v1.8", "-work for v1.8-rc",
                                                   "towards v1.9", "work for v1.9-rc"));
  EXPECT_THAT(path("main~2", "main"), ElementsAre("beside it", "merged"));
  EXPECT_THAT(path("side", "main"), ElementsAre("merged"));
  EXPECT_THAT(path("v1.8.1", "v1.8"), ElementsAre("-work for v1.8.1"));
  EXPECT_THAT(path("main", "main"), IsEmpty());
}

TEST(Ranges, BecomeTwoSpecsAndLeaveFoldersAlone) {
  EXPECT_THAT(core::expand_ranges({"v3.6..v3.7", "git:../fork#a...b", "git:x..y", "../old",
                                   "prefix:a/../b", "git:../fork#main"}),
              ElementsAre("git:v3.6", "git:v3.7", "git:../fork#a", "git:../fork#b", "git:x",
                          "git:y", "../old", "prefix:a/../b", "git:../fork#main"));
}

}  // namespace
}  // namespace upgate::test
