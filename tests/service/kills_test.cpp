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
// the answer would. Returns how many submissions there were.
int submit_until(int last_kill, const std::atomic<int>& kills, const json& job,
                 const std::string& url) {
  Api client(url);
  int key = 0;
  for (; kills < last_kill; ++key) {
    std::set<std::string> paths;
    for (const int until = std::min(kills + 2, last_kill); paths.empty() || kills < until;) {
      try {
        paths.insert(client.submit(job, {{"Idempotency-Key", std::to_string(key)}}));
      } catch (const system::NoAnswer&) {
        std::this_thread::yield();
      }
      std::this_thread::sleep_for(milliseconds(20));
    }
    // Comparison 1 came before the kills. No id is skipped, and no key gets two.
    EXPECT_THAT(paths, ElementsAre("comparisons/" + std::to_string(key + 2)));
  }
  return key;
}

// What must be the same for every comparison of one submission, however often it was cut short.
json result_of(Api& api, int id) {
  const auto comparison = api.outcome("comparisons/" + std::to_string(id));
  json result;
  for (const auto* key : {"state", "verdict", "reason", "submission", "earlier_jobs"})
    result[key] = comparison.at(key);
  for (const auto& job : comparison.at("jobs")) {
    EXPECT_EQ(job.at("id"), std::to_string(id));
    result["jobs"] += {job.at("state"), job.at("verdict"), job.at("cause")};
  }
  for (const auto& report : comparison.at("reports")) {
    json brief{{"verdict", report.at("verdict")}};
    for (const auto& finding : report.at("findings")) brief["findings"] += finding.at("id");
    for (const auto& each : report.at("cases"))
      brief["cases"] +=
          {each.at("id"), each.at("baseline").at("status"), each.at("candidate").at("status")};
    result["reports"] += brief;
  }
  const auto job = api.get("jobs/" + std::to_string(id));
  for (const auto& file : job.at("files")) result["files"] += file.at("name");
  return result;
}

// How often a log has the event, by job.
std::map<std::string, int> counts_of(const std::string& event, const std::string& log) {
  std::map<std::string, int> counts;
  for (const auto& line : util::split(util::trim(log), '\n')) {
    if (const auto entry = json::parse(line); entry.at("event") == event) ++counts[entry.at("job")];
  }
  return counts;
}

TEST_F(Running, AHundredKillsLoseNoAcknowledgedComparisonAndRecordNoneTwice) {
  constexpr int last_kill = 100;
  put(folder / "upgate.toml", "[service]\nattempts = 100\nlease = 4");
  const auto sandboxes = later_processes_with(shared_cache() / "traces");
  serve();
  std::array runners{runner("0"), runner("1")};
  const auto job = small_job();
  ASSERT_EQ(api.submit(job), "comparisons/1");
  const auto undisturbed = result_of(api, 1);
  ASSERT_EQ(undisturbed["verdict"], "pass");
  ASSERT_EQ(undisturbed["reports"].size(), 1U);

  std::atomic<int> kills = 0;
  auto submitted =
      std::async(std::launch::async, submit_until, last_kill, std::cref(kills), job, api.url);
  for (std::mt19937 random(6); kills < last_kill; ++kills) {
    std::this_thread::sleep_for(milliseconds(random() % 500));
    if (const auto victim = random() % 3; victim < runners.size()) {
      runners.at(victim).reset();
      runners.at(victim) = runner(std::to_string(victim));
    } else {
      serve();
    }
  }
  const int count = 1 + submitted.get();
  for (int id = 2; id <= count; ++id) EXPECT_EQ(result_of(api, id), undisturbed) << id;

  auto taken = counts_of("job taken", log_of("0") + log_of("1"));
  int failures = 0;
  for (int id = 1; id <= count; ++id) {
    const int own = api.get("jobs/" + std::to_string(id)).at("failures");
    // Not equal, since a kill may come between the server's lease and the runner's log.
    EXPECT_LE(taken[std::to_string(id)], own + 1)
        << "an attempt at job " << id << " was not counted";
    failures += own;
  }
  EXPECT_GT(failures, 0) << "no kill met a running job";
  for (const auto& [id, times] : counts_of("job done", log_of("server"))) EXPECT_EQ(times, 1) << id;

  SQLite::Database database((folder / "data/upgate.db").string(), SQLite::OPEN_READONLY, 30'000);
  const auto rows_of = [&](const std::string& rows) {
    return database.execAndGet("SELECT count(*) FROM " + rows).getInt();
  };
  EXPECT_TRUE(eventually([&] { return rows_of("jobs WHERE NOT is_in_history") == 0; }));
  for (const auto* rows :
       {"comparisons", "jobs", "runs", "overviews", "files WHERE name = 'report.json'"})
    EXPECT_EQ(rows_of(rows), count) << rows;
  EXPECT_EQ(database.execAndGet("PRAGMA integrity_check").getString(), "ok");
  // bubblewrap leaves an idle process behind if it is killed just as it starts.
  for (const auto& process : sandboxes()) kill(process.pid, SIGKILL);
  std::cout << count << " comparisons, " << failures << " attempts cut short\n";
}

}  // namespace
}  // namespace upgate::test
