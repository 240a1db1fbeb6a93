#include "forge/policy/branches.hpp"

#include "tests/support/git_repository.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

// As upstream does it: releases are tagged on branches, which get backports.
class BranchPolicy : public testing::Test {
 protected:
  BranchPolicy() {
    const auto fork = onednn.change({{"CMakeLists.txt", "set(PROJECT_VERSION \"3.7.0\")"}});
    const auto picked = onednn.change({{"a", "fix"}}, "cpu: fix a");
    onednn.change({{"b", "fix"}}, "cpu: fix b");
    on_main = onednn.change({{"CMakeLists.txt", "set(PROJECT_VERSION \"3.8.0\")"}});
    onednn.branch("rls-v3.8");
    onednn.release("v3.8-rc");
    onednn.release("v3.8");
    onednn.branch("rls-v3.7", fork);
    onednn.git({"tag", "v3.7"});
    onednn.git({"cherry-pick", picked});
    onednn.git({"commit", "--quiet", "--amend", "--message=reworded"});
    between = onednn.change({{"b", "by hand"}}, "[Backport]: cpu: fix b (#12)");
    patched = onednn.change({}, "build: bumped version to v3.7.1");
    onednn.git({"tag", "v3.7.1"});
    onednn.change({{"c", "fix"}}, "cpu: fix c, only here");
    onednn.git({"tag", "v3.7.2"});
  }

  // As "ID VERDICT: SUMMARY DETAILS".
  std::vector<std::string> remarks(const std::string& old, const std::string& ref) {
    move.baseline.spec = "git:" + old;
    move.candidate.spec = "git:" + ref;
    forge::CommitHistory history(folder / "history");
    std::vector<std::string> texts;
    for (const auto& remark : forge::check_branch_policy(move, policy, branches, history))
      texts.push_back(remark.id + " " + name_of(remark.verdict) + ": " + remark.summary +
                      util::join(remark.details, ""));
    return texts;
  }

  void for_release(const std::string& main_has, const std::string& nightly) {
    policy.unreleased = policy.dropped_commits = core::Strictness::off;
    branches = {"r2.15", "main", [=] { return std::vector{core::Pin{.spec = "git:" + main_has}}; },
                [=] { return std::vector{"git:" + nightly}; }};
  }

  TemporaryFolder folder;
  WithoutNetwork offline{folder.path()};
  GitRepository onednn{folder / upstream_path};
  std::string on_main, between, patched;
  core::Branches policy;
  forge::BranchContext branches{"main", "main"};
  core::Move move;
};

TEST_F(BranchPolicy, WhatIsNoFormalReleaseWarnsAndNamesTheOneThatContainsIt) {
  EXPECT_THAT(remarks("v3.7", "v3.7.1"), IsEmpty());
  EXPECT_THAT(remarks("v3.7", patched), IsEmpty());
  EXPECT_THAT(remarks("v3.7", "v3.8-rc"),
              ElementsAre("unreleased pass: v3.8-rc is a release candidate or preview. The "
                          "first formal release that contains it is v3.8."));
  EXPECT_THAT(remarks("v3.7", between.substr(0, 8)),
              ElementsAre(AllOf(HasSubstr("an untagged commit"), HasSubstr("is v3.7.1."))));
  EXPECT_THAT(remarks("v3.7", "rls-v3.7"), ElementsAre(HasSubstr("a branch, which moves")));
  policy.unreleased = core::Strictness::refuse;
  EXPECT_THAT(remarks("v3.7", onednn.change({})),
              ElementsAre(AllOf(StartsWith("unreleased fail"), HasSubstr("No formal release"))));
}

TEST_F(BranchPolicy, OnlyACommitThatTheNewPinHasInNoFormCountsAsDropped) {
  EXPECT_THAT(remarks("v3.7.1", "v3.8"), IsEmpty());
  EXPECT_THAT(remarks("v3.7.2", "v3.8"),
              ElementsAre(AllOf(StartsWith("dropped-commits pass: v3.8 lacks 1 commit"),
                                HasSubstr("cpu: fix c, only here"))));
  // A series that left main a month later is taken to have a release's fixes, but not a loose
  // commit's.
  const auto loose = onednn.change({}, "cpu: fix d");
  onednn.branch("main", "main");
  setenv("GIT_COMMITTER_DATE",
         ("@" + std::to_string(std::time(nullptr) + 30L * 86400) + " +0000").c_str(), 1);
  onednn.release("v3.9");
  unsetenv("GIT_COMMITTER_DATE");
  EXPECT_THAT(remarks("v3.7.2", "v3.9"), IsEmpty());
  EXPECT_THAT(remarks(loose, "v3.9"), ElementsAre(HasSubstr("lacks 2 commits")));
  EXPECT_THAT(remarks("v3.7.2", "v3.7"),
              ElementsAre(HasSubstr("a step back, and drops 3 commits")));
}

TEST_F(BranchPolicy, AReleaseBranchTakesOnlyANewerPatchRelease) {
  const auto refusal = [&](const std::string& old, const std::string& ref) {
    for_release(ref, ref);
    return util::join(remarks(old, ref), "|");
  };
  EXPECT_EQ(refusal("v3.7", "v3.7.2"), "");
  EXPECT_EQ(refusal(between, patched), "");
  EXPECT_EQ(refusal("v3.7.1", "v3.8"),
            "not-a-fix fail: r2.15 takes only fix-only patch releases, and v3.8 is none of 3.7.");
  EXPECT_EQ(refusal("v3.8-rc", "v3.8"), "");
  EXPECT_THAT(refusal(on_main, "v3.8"), HasSubstr("on no release's branch"));
  EXPECT_THAT(refusal("v3.7", between), HasSubstr("is no formal release"));
  EXPECT_THAT(refusal("v3.7.2", "v3.7.1"), HasSubstr("is older"));
  move.candidate.patches.of_onednn = {{"feature.patch", "text"}};
  EXPECT_THAT(refusal("v3.7", "v3.7.2"), HasSubstr("changes the patches"));
  move.candidate.patches = {.of_acl = {{"feature.patch", "text"}}};
  EXPECT_THAT(refusal("v3.7.1", patched), HasSubstr("changes the patches"));
  move.candidate.acl = "v52.4.0";
  EXPECT_THAT(refusal("v3.7.1", patched), HasSubstr("moves ACL"));
}

TEST_F(BranchPolicy, AReleaseBranchWaitsForMainAndItsNightly) {
  for (const auto& main_has : {patched, on_main, std::string("v3.7.2"), std::string("v3.8")}) {
    for_release(main_has, patched);
    EXPECT_THAT(remarks("v3.7", "v3.7.1"), IsEmpty()) << main_has;
  }
  for_release(between, "v3.7.2");
  EXPECT_THAT(remarks("v3.7", "v3.7.1"),
              ElementsAre(StartsWith("not-on-main fail"), StartsWith("no-nightly fail")));
  branches.base = "feature";
  EXPECT_THAT(remarks("v3.7", "v3.8"), IsEmpty());
}

TEST_F(BranchPolicy, ARuleThatCannotBeCheckedSaysSoAndIsNoPassWhereItWouldRefuse) {
  fs::remove_all(onednn.folder());
  EXPECT_THAT(remarks("v3.7", "v3.7.1"),
              testing::Each(HasSubstr(" pass: Not checked: git fetch failed")));
  for_release("v3.7.1", "v3.7.1");
  branches.passed_nightly = {};
  EXPECT_THAT(remarks("v3.7", "v3.7.1"),
              ElementsAre(StartsWith("not-a-fix undecided"), StartsWith("no-nightly undecided")));
}

}  // namespace
}  // namespace upgate::test
