#include <nlohmann/json.hpp>

#include "forge/github/client.hpp"
#include "forge/github/commands.hpp"
#include "forge/github/pull_request.hpp"
#include "forge/github/webhook.hpp"
#include "tests/support/arbitrary.hpp"
#include "tests/support/common.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;

std::string commands_of(const std::string& comment) {
  constexpr std::array verbs{"run", "cancel", "add", "accept", "help", "mistake", "bisect"};
  std::vector<std::string> texts;
  for (const auto& [verb, names, text] : forge::commands_in(comment, "upgate"))
    texts.push_back(verbs.at(verb) + ("(" + util::join(names, "|") + ")") +
                    (verb == forge::BotCommand::accept ? text : ""));
  return util::join(texts, " ");
}

TEST(BotCommands, AreReadAsPeopleTypeThem) {
  for (const auto& [typed, meant] : std::map<std::string, std::string>{
           {"@upgate run ci [all]", "run()"},
           {"@UpGate, Run CI.\r\n", "run()"},
           {"Flaky again.\r\n@upgate[bot]\xC2\xA0run ci[x86-64,AArch64:a64fx] thanks",
            "run(x86-64|aarch64:a64fx)"},
           {"@upgate run ci \\[a; b\\]", "run(a|b)"},
           {"@upgate cancel\n-- \nsent by mail\n\n> @upgate help", "cancel()"},
           {"> old\n\n @upgate add [needs review, `pr-x`]", "add(needs review|pr-x)"},
           {"@upgate accept `crash-1a`: Known [see 5].\n@upgate accept slower-2 ok",
            "accept(crash-1a)Known [see 5]. accept(slower-2)ok"},
           {"@upgate Bisect, please!", "bisect()"},
           {"@upgate bisect `crash-1a`, slower-2.", "bisect(crash-1a|slower-2)"},
           {"@upgate", "help()"},
           {"@upgate accept crash-1a", "mistake()"},
           {"@upgate run [all]", "mistake()"},
           {"@upgate add []", "mistake()"},
           {"@upgate rnu ci", "mistake()"}})
    EXPECT_EQ(commands_of(typed), meant) << typed;
}

TEST(BotCommands, QuotedOnesAndTheBotsOwnWordsAreNone) {
  for (const std::string& talk : std::vector<std::string>{
           "> @upgate cancel", "> They said\n@upgate cancel", "```\n\n@upgate cancel\n```",
           "~~~\n@upgate cancel", "    @upgate cancel", "`@upgate cancel`", "\"@upgate cancel\"",
           "- @upgate cancel", "Try @upgate cancel", "<!--\n\n@upgate cancel\n-->",
           "<blockquote>\n\n@upgate cancel\n\n</blockquote>", "@upgate-2 cancel",
           forge::help_text("upgate")})
    EXPECT_EQ(commands_of(talk), "") << talk;
  EXPECT_TRUE(forge::is_own_comment("@upgate help\n<!-- upgate reply 1 -->\r\n"));
  EXPECT_FALSE(forge::is_own_comment("> <!-- upgate review -->\n\n@upgate help"));
}

// The values are the example in GitHub's documentation.
TEST(Webhook, TheSignatureIsGitHubs) {
  const std::string signature =
      "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
  const auto* secret = "It's a Secret to Everybody";
  EXPECT_TRUE(forge::is_signed("Hello, World!", signature, secret));
  EXPECT_FALSE(forge::is_signed("Hello, World?", signature, secret));
  EXPECT_FALSE(forge::is_signed("Hello, World!", signature.substr(0, 20), secret));
  EXPECT_FALSE(forge::is_signed("Hello, World!", "", secret));
}

TEST(RateLimits, TheWaitsAreTheDocumentedOnes) {
  const forge::Time now(1000s);
  const auto wait = [&](const system::HttpReply& reply, int strikes = 0) {
    return (forge::limit_in(reply, now, strikes).value_or(now) - now) / 1s;
  };
  EXPECT_EQ(
      wait(
          {403,
           "",
           {{"retry-after", "30"}, {"x-ratelimit-remaining", "9"}, {"x-ratelimit-reset", "4000"}}}),
      30);
  EXPECT_EQ(wait({403, "", {{"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset", "1500"}}}), 501);
  // The last request that is allowed, by a clock that is 400 s behind ours.
  EXPECT_EQ(wait({200,
                  "",
                  {{"x-ratelimit-remaining", "0"},
                   {"x-ratelimit-reset", "1500"},
                   {"date", "Thu, 01 Jan 1970 00:10:00 GMT"}}}),
            901);
  EXPECT_EQ(wait({403, "You have exceeded a secondary rate limit"}), 60);
  EXPECT_EQ(wait({429}, 2), 240);
  EXPECT_EQ(wait({403, "Resource not accessible by integration"}), 0);
}

TEST(RateLimits, WritesAreASecondApartAndFiveHundredAnHour) {
  forge::Time now(1000s);
  forge::GitHubClient github(
      {.api_url = "http://127.0.0.1:1"}, [] { return "token"; }, [&] { return now; });
  int writes = 0;
  for (const auto end = now + 1h; now < end; now += 100ms) {
    if (!github.may_write()) continue;
    // While the client is paused, it counts the attempt and sends nothing.
    github.pause_until(now + 1ms);
    EXPECT_THAT(
        error_of<forge::Outage>([&] { return github.call("a/b", "POST", "/issues/1/labels"); }),
        HasSubstr("rate limit"));
    EXPECT_GT(now, forge::Time(1000s + 1s * ++writes));
  }
  // One write is reserved for the server that ran before.
  EXPECT_EQ(writes, 499);
}

TEST(RoundTrip, OfEventsAndUpdates) {
  const auto write = [](const auto& value) { return forge::to_json(value); };
  expect_round_trips<forge::Event>(write, forge::parse_event);
  expect_round_trips<forge::Update>(write, forge::parse_update);
}

}  // namespace
}  // namespace upgate::test
