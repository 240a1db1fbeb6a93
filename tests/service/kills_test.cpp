#include <SQLiteCpp/Database.h>

#include <atomic>
#include <csignal>
#include <future>
#include <random>
#include <set>

#include "tests/service/running.hpp"

namespace upgate::test {
namespace {
using std::chrono::milliseconds;

// Sends each submission until it is acknowledged, and then again and again, as a client that lost
// the answer would. Returns the ids.
std::set<std::string> stream_of(const json& job, const std::string& url,
                                const std::atomic<int>& kills, int last_kill) {
  Api client(url);
  std::set<std::string> acknowledged;
  for (int key = 0; kills < last_kill; ++key) {
    std::set<std::string> ids;
    for (const int until = std::min(kills + 2, last_kill); ids.empty() || kills < until;) {
      try {
        ids.insert(client.submit(job, {{"Idempotency-Key", std::to_string(key)}}));
      } catch (const system::NoAnswer&) {
        std::this_thread::yield();
      }
      std::this_thread::sleep_for(milliseconds(20));
    }
    EXPECT_EQ(ids.size(), 1U);
    EXPECT_TRUE(acknowledged.insert(*ids.begin()).second);
  }
  return acknowledged;
}

TEST_F(Running, AHundredKillsLoseNoAcknowledgedComparisonAndRecordNoneTwice) {
  constexpr int last_kill = 100;
  put(folder / "upgate.toml", "[service]\nattempts = 100\nlease = 4");
  const auto sandboxes = later_processes_with(shared_cache() / "traces");
  serve();
  std::array runners{runner("0"), runner("1")};
  const auto job = small_job();
  const auto first = api.submit(job);
  ASSERT_EQ(api.outcome(first)["verdict"], "pass");

  std::atomic<int> kills = 0;
  auto stream =
      std::async(std::launch::async, stream_of, job, api.url, std::cref(kills), last_kill);
  for (std::mt19937 random(6); kills < last_kill; ++kills) {
    std::this_thread::sleep_for(milliseconds(random() % 500));
    if (const auto victim = random() % 3; victim < runners.size()) {
      runners.at(victim).reset();
      runners.at(victim) = runner(std::to_string(victim));
    } else {
      serve();
    }
  }
  auto acknowledged = stream.get();
  acknowledged.insert(first);

  int failures = 0;
  for (const auto& path : acknowledged) {
    const auto comparison = api.outcome(path);
    EXPECT_EQ(comparison["verdict"], "pass") << comparison["jobs"];
    EXPECT_EQ(comparison["reports"].size(), 1U);
    failures += comparison["jobs"][0].value("failures", 0);
  }
  EXPECT_GT(failures, 0) << "no kill met a running job";
  SQLite::Database database((folder / "data/upgate.db").string());
  for (const std::string rows : {"comparisons", "jobs", "files WHERE name = 'report.json'"})
    EXPECT_EQ(database.execAndGet("SELECT count(*) FROM " + rows).getUInt(), acknowledged.size());
  EXPECT_EQ(database.execAndGet("PRAGMA integrity_check").getString(), "ok");
  std::set<std::string> recorded;
  for (const auto& line : util::split(util::trim(log_of("server")), '\n')) {
    const auto entry = json::parse(line);
    EXPECT_TRUE(entry["event"] != "job done" || recorded.insert(entry["job"]).second) << line;
  }
  // bubblewrap leaves an idle process behind if it is killed just as it starts.
  for (const auto& process : sandboxes()) kill(process.pid, SIGKILL);
  std::cout << acknowledged.size() << " comparisons, " << failures << " attempts cut short\n";
}

}  // namespace
}  // namespace upgate::test
