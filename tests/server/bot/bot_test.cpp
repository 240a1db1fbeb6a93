// The bot with a token, where the test plays the runners.
#include "server/bot/pull_state.hpp"
#include "tests/server/served.hpp"
#include "tests/support/github.hpp"
#include "util/error.hpp"
#include "util/url.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using testing::SizeIs;

class WithBot : public Served {
 protected:
  void SetUp() override {
    github.write_pause = 20ms;
    onednn.release("v3.6");
    onednn.release("v3.6.1");
    released = onednn.release("v3.7");
    unreleased = onednn.change({});
    repository.change({{"dnnl.cmake", cmake_pin("v3.6")}});
    restart();
  }
  void TearDown() override { service.reset(); }

  void restart() {
    start("[service]\ndefault-targets = ['x86-64']\n" + github.configure(folder / "data", false) +
              "public-url = 'https://upgate.example'",
          github.write_pause);
    github.hook = api.url;
  }

  void act(const GitHubStandIn::Delivery& delivery) {
    EXPECT_LT(github.deliver(delivery).status, 300);
    settle(api, github);
  }

  // Returns the head.
  std::string propose(const Files& files, const std::string& author = "author",
                      const std::string& base = "main") {
    repository.branch("proposal", base);
    auto head = repository.change(files);
    act(github.open(head, author, base));
    return head;
  }
  std::string propose(const std::string& ref) { return propose({{"dnnl.cmake", cmake_pin(ref)}}); }

  std::string push(const Files& files) {
    auto head = repository.change(files);
    act(github.push(head));
    return head;
  }

  std::string reply_to(const std::string& login, const std::string& text) {
    const auto before = github.comments().size();
    act(github.say(login, text));
    return github.comments().size() > before ? github.comments().back() : "";
  }

  void end_job(const json& job, const std::string& head, const std::string& blocking = {}) {
    json more{{"doubt", nullptr}, {"findings", json::array()}};
    if (!blocking.empty())
      more["findings"] +=
          {{"kind", "crash"}, {"origin", "new"}, {"id", blocking}, {"blocking", true}};
    ASSERT_EQ(finish(job, blocking.empty() ? "pass" : "fail", more), 204);
    const auto context = "upgate/" + job.value("target", "");
    EXPECT_TRUE(eventually([&] { return github.status(head, context)["state"] != "pending"; }));
    settle(api, github);
  }

  static std::string candidate_of(const json& job) {
    return job.is_null() ? "no job"
                         : core::parse_submission(job.value("submission", "")).specs.candidate;
  }

  WithoutNetwork offline{folder / "site"};
  GitRepository onednn{folder / "site" / upstream_path};
  GitHubStandIn github{folder / "site"};
  GitRepository& repository = github.framework;
  std::string released, unreleased;
};

TEST_F(WithBot, APullRequestThatMovesNoPinIsLeftAloneThoughItsBaseHasMovedOne) {
  repository.branch("docs");
  const auto head = repository.change({{"README", "words"}});
  repository.branch("main", "main");
  repository.change({{"dnnl.cmake", cmake_pin("v3.7")}});
  act(github.open(head));
  EXPECT_THAT(github.states(head), IsEmpty());
  EXPECT_THAT(github.comments(), IsEmpty());
  EXPECT_TRUE(lease().is_null());

  repository.change({{"upgate.toml", "[pull-requests]\nalways-report = true"}});
  EXPECT_THAT(reply_to("author", "@upgate run ci"), HasSubstr("moves no oneDNN pin"));
  EXPECT_THAT(github.states(head), ElementsAre("success"));
  EXPECT_THAT(github.labels(), IsEmpty());
}

TEST_F(WithBot, AMergeQueueGetsTheVerdictOfThePinsThatItsCommitMoves) {
  const Files upgrade{{"dnnl.cmake", cmake_pin("v3.7") + "set(DNNL_CPU_RUNTIME SEQ)"}};
  const auto head = propose(upgrade);
  const auto enqueue = [&](const Files& files) {
    repository.branch("queue", "main");
    const auto base = repository.change({{"README", "the pull request before"}});
    auto commit = repository.change(files);
    repository.git({"tag", "queued-" + commit});
    act(GitHubStandIn::enqueue(base, commit));
    return commit;
  };
  EXPECT_THAT(github.states(enqueue({{"other", "words"}})), ElementsAre("success"));
  EXPECT_THAT(github.states(enqueue({{"dnnl.cmake", cmake_pin("v3.7")}})), ElementsAre("error"));
  const auto queued = enqueue(upgrade);
  EXPECT_EQ(github.status(queued)["state"], "pending");
  const auto job = lease();
  const auto attachment = core::parse_attachment(job["uploads"].begin()->get<std::string>());
  EXPECT_THAT(attachment.options.candidate, ElementsAre("DNNL_CPU_RUNTIME=SEQ"));
  end_job(job, head, "crash-1");
  EXPECT_EQ(github.status(queued)["state"], "failure");
  EXPECT_EQ(github.status(queued, "upgate/x86-64")["state"], "failure");
}

TEST_F(WithBot, APinThatVanishesIsToldInAComment) {
  const auto head = propose({{"dnnl.cmake", ""}});
  EXPECT_EQ(github.status(head)["state"], "error");
  EXPECT_THAT(github.comments(), ElementsAre(HasSubstr("is gone, and upgate finds no other")));
}

TEST(StoredPullRequests, OpenWithoutTheFieldsThatCameLater) {
  const auto validation = server::parse_validation(
      R"({"review": {"commit": "abc", "outcomes": [{"name": "native"}]}, "comparisons": [7]})");
  EXPECT_EQ(validation.review.outcomes.at(0).name, "native");
  EXPECT_FALSE(validation.has_lost_pin);
  EXPECT_EQ(server::parse_pull_state(R"({"title": "Upgrade", "shown": {}})").title, "Upgrade");
}

TEST_F(WithBot, EachPinRunsOnItsOwnTargetAndTheFirstFailureIsToldAtOnce) {
  const auto pins = [](const char* ref, const char* acl) {
    return Files{{"dnnl.cmake", ""},
                 {"workspace2.bzl",
                  bazel_pin("onednn", ref) + bazel_pin("mkl_dnn_acl_compatible", "v3.6") +
                      bazel_pin("compute_library", acl, "", "ARM-software/ComputeLibrary")}};
  };
  repository.change(pins("v3.6", "v24.08"));
  const auto head = propose(pins("v3.7", "v24.11"));
  const auto x86 = lease("one");
  const auto arm = lease("two");
  EXPECT_EQ(candidate_of(x86), "git:v3.7");
  EXPECT_EQ(arm["target"], "aarch64");
  EXPECT_EQ(core::parse_submission(arm.value("submission", "")).acls.candidate, "v24.11");
  EXPECT_THAT(github.comments(), IsEmpty());
  end_job(x86, head, "crash-1");
  EXPECT_EQ(github.status(head, "upgate/aarch64")["state"], "pending");
  EXPECT_THAT(github.comments(), ElementsAre(HasSubstr("x86-64: why; still running on aarch64")));
  end_job(arm, head);
  EXPECT_EQ(github.status(head)["state"], "failure");
  EXPECT_THAT(github.comments(), SizeIs(1));

  EXPECT_THAT(reply_to("author", "@upgate run ci [x86]"),
              HasSubstr("The jobs: `x86-64`, `aarch64`."));
  act(github.say("author", "@upgate run ci [X86_64]"));
  EXPECT_EQ(lease("one")["target"], "x86-64");
  EXPECT_TRUE(lease("two").is_null());
}

TEST_F(WithBot, ALateResultNeverMarksANewerCommitEvenIfItsPushWasNeverDelivered) {
  const auto old_head = propose("v3.6.1");
  const auto old_job = lease();
  const auto head = repository.change({{"dnnl.cmake", cmake_pin("v3.7")}});
  const auto lost = github.push(head);
  end_job(old_job, old_head);
  EXPECT_THAT(github.states(head), ElementsAre("pending"));
  EXPECT_THAT(github.labels(), IsEmpty());
  EXPECT_THAT(github.comments(), IsEmpty());

  act(lost);
  const auto job = lease();
  EXPECT_EQ(candidate_of(job), "git:v3.7");
  EXPECT_TRUE(lease("two").is_null());
  const auto newest = push({{"README", "words"}});
  EXPECT_EQ(finish(job, "pass"), 409);
  EXPECT_THAT(github.states(newest), ElementsAre("pending"));
}

TEST_F(WithBot, FromOutsideOnlyAListedPinStartsUntilAWriterAsks) {
  propose(released);
  EXPECT_EQ(candidate_of(lease()), "git:" + released);

  const auto head = push({{"dnnl.cmake", cmake_pin(unreleased)}});
  EXPECT_THAT(github.comments(), ElementsAre(HasSubstr("is not on the allow-list")));
  EXPECT_EQ(github.status(head)["state"], "error");
  EXPECT_THAT(reply_to("author", "@upgate run ci [all]"),
              HasSubstr("only those with write permission"));
  EXPECT_THAT(reply_to("triager", "@upgate run ci [all]"),
              HasSubstr("Only this pull request's author"));
  EXPECT_TRUE(lease().is_null());
  act(github.say("maintainer", "@upgate run ci [x86-64]"));
  EXPECT_EQ(candidate_of(lease()), "git:" + unreleased);
  push({{"README", "words"}});
  EXPECT_EQ(candidate_of(lease()), "git:" + unreleased);

  // What is pushed behind a writer's back is not what they approved.
  (void)github.push(repository.change({{"dnnl.cmake", cmake_pin(onednn.change({}))}}));
  EXPECT_THAT(reply_to("admin", "@upgate run ci"), HasSubstr("came after your comment"));
  EXPECT_TRUE(lease().is_null());
}

TEST_F(WithBot, FromOutsideANewPatchWaitsAndNobodyReachesTheRunnersOwnFiles) {
  propose({{"dnnl.cmake", ""},
           {"fix.patch", "--- a/x\n+++ b/x\n"},
           {"WORKSPACE", bazel_pin("onednn", "v3.7", "patch_file = ['//:fix.patch'],")}});
  EXPECT_THAT(github.comments(),
              ElementsAre(HasSubstr("the patch fix.patch is not on the allow-list")));
  push({{"WORKSPACE", ""}, {"dnnl.cmake", cmake_pin("v3.7") + "set(DNNL_URL /srv/onednn.git)"}});
  act(github.say("admin", "@upgate run ci"));
  EXPECT_THAT(github.comments().at(0), HasSubstr("is neither at an"));
  EXPECT_TRUE(lease().is_null());
}

TEST_F(WithBot, ANestedSubmoduleIsFetchedFromTheForgeAndFromNowhereElse) {
  GitRepository ideep(folder / "site/acme/ideep.git");
  const auto* url = "https://github.com/oneapi-src/oneDNN";
  repository.change({{"dnnl.cmake", ""}});
  repository.link("third_party/ideep", "../ideep.git",
                  ideep.link("mkl-dnn", url, onednn.git({"rev-parse", "v3.6^{}"})));
  repository.branch("proposal");
  const auto newer = ideep.link("mkl-dnn", url, released);
  act(github.open(repository.link("third_party/ideep", "../ideep.git", newer)));
  EXPECT_EQ(candidate_of(lease()), "git:" + released);

  act(github.push(repository.link("third_party/ideep", ideep.folder(), newer)));
  EXPECT_TRUE(lease().is_null());
  EXPECT_THAT(github.comments(),
              ElementsAre(AllOf(StartsWith("## ⚠️ UNDECIDED"), HasSubstr("may not fetch"))));
}

TEST_F(WithBot, AnAcceptanceLastsAsLongAsThePinAndNoOldOneCanBeReplayed) {
  auto head = propose("v3.6.1");
  end_job(lease(), head, "crash-1");
  EXPECT_THAT(reply_to("admin", "@upgate accept crash-2 typo"),
              HasSubstr("What blocks: `crash-1`."));
  const auto accepted = github.say("admin", "@upgate accept crash-1 Ask @everyone <img>");
  act(accepted);
  EXPECT_THAT(github.labels(), ElementsAre("upgate: pass"));
  EXPECT_THAT(github.comments().at(0), HasSubstr("accepted: Ask `@everyone` `<img>` (by admin)"));
  const auto comments = github.comments().size();

  head = push({{"README", "words"}});
  end_job(lease(), head, "crash-1");
  EXPECT_EQ(github.status(head)["state"], "success");
  EXPECT_THAT(github.comments(), SizeIs(comments));

  head = push({{"dnnl.cmake", cmake_pin("v3.7")}});
  end_job(lease(), head, "crash-1");
  act({accepted.event, accepted.body});
  EXPECT_EQ(github.status(head)["state"], "failure");
}

TEST_F(WithBot, AnAcceptanceLeavesWhatEarlierPushesShowed) {
  const auto first = propose("v3.6.1");
  end_job(lease(), first, "crash-1");
  const auto second = push({{"README", "words"}});
  end_job(lease(), second, "crash-1");
  act(github.say("admin", "@upgate accept crash-1 known"));
  const auto report_of = [&](const std::string& head) {
    const auto link = github.status(head).value("target_url", "");
    return api.call("GET", link.substr(link.find("/reports/"))).text;
  };
  EXPECT_THAT(report_of(first), HasSubstr("\nFAIL  why"));
  EXPECT_THAT(report_of(second),
              HasSubstr("\nPASS  the policy lets through 1 new failure; 1 accepted finding"));
  const auto page = system::HttpClient().send({"GET", api.url + "/pulls/acme/framework/7"}).body;
  EXPECT_THAT(page, testing::ContainsRegex("1 accepted finding.*why"));
}

TEST_F(WithBot, CancellingARerunLeavesTheFailureThatItWasToReplace) {
  const auto head = propose("v3.6.1");
  end_job(lease(), head, "crash-1");
  for (const auto* rerun : {"@upgate run ci [x86-64]", "@upgate run ci [all]"}) {
    act(github.say("author", rerun));
    EXPECT_EQ(github.status(head)["state"], "pending") << rerun;
    act(github.say("author", "@upgate cancel"));
    EXPECT_EQ(github.status(head)["state"], "failure") << rerun;
  }
  const auto next = push({{"README", "words"}});
  act(github.say("author", "@upgate cancel"));
  EXPECT_EQ(github.status(next)["state"], "error");
}

TEST_F(WithBot, ADeclaredWorkloadThatTheServerCannotRunIsNoPass) {
  repository.change({{"upgate.toml", "workload = [{name = 'ranker', file = 'gone.log'}]"}});
  const auto head = propose("v3.6.1");
  end_job(lease(), head);
  EXPECT_EQ(github.status(head)["state"], "error");
  EXPECT_THAT(github.comments(), ElementsAre(AllOf(HasSubstr("**ranker could not be run"),
                                                   HasSubstr("the base branch has no gone.log"))));
}

TEST_F(WithBot, TalkDoesNothingAndATypoOrAForbiddenLabelGetsOneShortReply) {
  propose("v3.7");
  for (const auto* talk :
       {"> @upgate cancel\n\nWhy?", "```\n@upgate cancel\n```", "Ask @upgate cancel"})
    EXPECT_EQ(reply_to("admin", talk), "");
  EXPECT_EQ(reply_to("other[bot]", "@upgate cancel"), "");
  EXPECT_THAT(reply_to("admin", "@upgate cancle"), HasSubstr("Did you mean `cancel`?"));
  EXPECT_THAT(reply_to("author", "@upgate add [automerge]"), HasSubstr("you can add only: `pr-*`"));
  EXPECT_THAT(reply_to("admin", "@upgate add [Upgate: Pass]"), HasSubstr("follows the verdict"));
  EXPECT_THAT(github.labels(), IsEmpty());
  EXPECT_EQ(reply_to("admin", "@upgate add [needs review, a/b]"), "");
  EXPECT_THAT(github.labels(), ElementsAre("a/b", "needs review"));
  for (int count = 0; count < 12; ++count)
    (void)github.deliver(github.say("stranger", "@upgate cancel"));
  settle(api, github);
  // The other bot used one of the ten replies. The author has a separate allowance.
  EXPECT_THAT(github.comments(), SizeIs(3 + 9));
  EXPECT_THAT(reply_to("author", "@upgate help"), HasSubstr("run ci"));
  EXPECT_EQ(candidate_of(lease()), "git:v3.7");
}

TEST_F(WithBot, AReleaseBranchTakesAPatchReleaseOnceMainAndANightlyHaveHadIt) {
  repository.git({"branch", "release/1.0"});
  const auto head = propose({{"dnnl.cmake", cmake_pin("v3.6.1")}}, "author", "release/1.0");
  EXPECT_THAT(github.comments(),
              ElementsAre(AllOf(
                  HasSubstr("refused by the branch policy"), HasSubstr("has not reached main"),
                  HasSubstr("has not passed a nightly"), Not(HasSubstr("not-a-fix")))));
  end_job(lease(), head);
  repository.branch("main", "main");
  repository.change({{"dnnl.cmake", cmake_pin("v3.6.1")}});
  for (const auto& [name, verdict, state] : {std::tuple{"acme/other", "pass", "failure"},
                                             {"acme/framework", "fail", "failure"},
                                             {"Acme/Framework", "pass", "success"}}) {
    api.submit({{"baseline", "v3.6"}, {"candidate", "v3.6.1"}, {"nightly", name}});
    finish(lease(), verdict);
    act(github.say("author", "@upgate run ci [all]"));
    end_job(lease(), head);
    EXPECT_EQ(github.status(head)["state"], state) << name << verdict;
  }
}

TEST_F(WithBot, AnOutageAndARestartLoseNothingAndWriteNothingTwice) {
  const auto head = propose("v3.7");
  // The bot's comment is on a later page than a comment that copies its mark.
  for (int count = 0; count < 7; ++count) (void)github.say("stranger", "<!-- upgate review -->");
  github.is_down = true;
  finish(lease(), "pass");
  EXPECT_EQ(github.deliver(github.say("author", "@upgate help")).status, 202);
  github.fail({"POST /7/comments", 502, true});
  github.fail({"POST /7/comments", 502, true});
  github.fail({"POST /labels", 429, false, 2s});
  restart();
  github.is_down = false;
  // The rate limit is stored, and so outlasts this restart too.
  ASSERT_TRUE(eventually([&] { return !github.has_faults(); }));
  restart();
  settle(api, github);
  EXPECT_THAT(github.states(head), ElementsAre("pending", "success"));
  EXPECT_THAT(github.comments(),
              testing::UnorderedElementsAre(StartsWith("## ✅ PASS"), StartsWith("@author")));
  EXPECT_THAT(github.labels(), ElementsAre("upgate: pass"));

  github.delete_own_comments();
  github.fail({"POST /git-upload-pack", 502});
  push({{"README", "words"}});
  EXPECT_THAT(github.comments(), ElementsAre(StartsWith("## ⏳ RUNNING")));
}

TEST_F(WithBot, TheWaitOfALimitedWriteDoublesThoughReadsSucceed) {
  forge::Time now(1000s);
  forge::GitHubClient client(
      {.api_url = github.url() + "/api/v3"}, [] { return GitHubStandIn::user_token; },
      [&] { return now; });
  const auto minutes_to_wait = [&] {
    std::this_thread::sleep_for(github.write_pause);
    client.call("acme/framework", "GET", "");
    github.fail({"POST /labels", 429});
    EXPECT_THROW(client.call("acme/framework", "POST", "/issues/7/labels"), forge::Outage);
    const auto before = std::exchange(now, client.paused_until());
    return (now - before) / 1min;
  };
  for (const int minutes : {1, 2, 4}) EXPECT_EQ(minutes_to_wait(), minutes);
  now += 1h;
  EXPECT_EQ(minutes_to_wait(), 1);
}

TEST_F(WithBot, ClosingCancelsMergingDoesNotAndTakingThePinBackClearsTheVerdict) {
  auto head = propose("v3.7");
  act(github.edit("closed", {{"state", "closed"}}));
  EXPECT_TRUE(lease().is_null());
  EXPECT_THAT(github.comments(), IsEmpty());
  act(github.edit("reopened", {{"state", "open"}}));
  end_job(lease(), head, "crash-1");
  head = push({{"dnnl.cmake", cmake_pin("v3.6")}});
  EXPECT_THAT(github.labels(), IsEmpty());
  EXPECT_THAT(github.comments(), ElementsAre(HasSubstr("no oneDNN pin moved")));

  head = push({{"dnnl.cmake", cmake_pin("v3.6.1")}});
  act(github.edit("closed", {{"state", "closed"}, {"merged", true}}));
  end_job(lease(), head);
  EXPECT_THAT(github.labels(), ElementsAre("upgate: pass"));
}

TEST_F(WithBot, AMistakeInTheBaseBranchsFileIsToldAndNeverAPass) {
  repository.change({{"upgate.toml", "[pull-requests]\ntargets = ['🦄']"}});
  const auto head = propose("v3.7");
  EXPECT_THAT(github.comments(), ElementsAre(HasSubstr("not validated: there is no target")));
  repository.branch("main", "main");
  repository.change({{"upgate.toml", "[brunches]"}});
  EXPECT_THAT(reply_to("author", "@upgate run ci"), HasSubstr("Did you mean 'branches'?"));
  EXPECT_EQ(github.status(head)["state"], "error");
}

TEST_F(WithBot, TheWebhookSaysWhatItDidAndNeedsItsSecrets) {
  const auto status_of = [&](const std::string& event, const std::string& body) {
    return github.deliver({event, body}).body.value("status", json());
  };
  const auto opened = github.open(repository.change({}));
  EXPECT_EQ(status_of("ping", "{}"), "ignored");
  EXPECT_EQ(status_of("pull_request", "{"), 400);
  EXPECT_EQ(status_of("pull_request", util::replace_all(opened.body, "Acme/", "Evil/")),
            "unknown repository");
  EXPECT_EQ(status_of("pull_request", "payload=" + util::percent_encoded(opened.body)), "accepted");
  EXPECT_EQ(api.call("POST", "/webhooks/github", opened.body).status, 403);
  EXPECT_EQ(api.call("GET", "/reports/1").status, 404);
  EXPECT_EQ(api.try_submit({{"attachment", "attachment-1"}}).status, 400);

  const auto config = github.configure(folder / "data", false);
  const auto refusal = [&](const std::string& text) {
    return error_of<util::InputError>([&] { start(text); });
  };
  put(folder / "data/github/private-key.pem", "no key");
  EXPECT_THAT(refusal(config + "app-id = 1"), HasSubstr("cannot sign"));
  EXPECT_THAT(refusal(util::replace_all(config, "127.0.0.1", "git.example")),
              HasSubstr("in the clear"));
  put(folder / "data/github/webhook-secret", "\n");
  EXPECT_THAT(refusal(config), HasSubstr("webhook-secret: it is empty"));
}

}  // namespace
}  // namespace upgate::test
