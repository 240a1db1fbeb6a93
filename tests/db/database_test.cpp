#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include <csignal>
#include <random>

#include "db/comparisons.hpp"
#include "db/files.hpp"
#include "db/history.hpp"
#include "db/jobs.hpp"
#include "db/pulls.hpp"
#include "db/tokens.hpp"
#include "tests/support/processes.hpp"
#include "util/digest.hpp"
#include "util/embedded.hpp"
#include "util/error.hpp"
#include "util/gzip.hpp"

namespace upgate::db {
util::EmbeddedFiles migrations();
}

namespace upgate::test {
namespace {

class Stored : public testing::Test {
 protected:
  static std::string ask(const fs::path& path, const std::string& sql) {
    return SQLite::Database(path.string()).execAndGet(sql).getString();
  }

  // Writes until it is killed, and notes each id that it was given.
  pid_t writer() {
    return in_another_process([&] {
      db::Database database(file);
      for (std::ofstream notes(folder / "acknowledged", std::ios::app);;) {
        const auto id = db::submit(database, {.jobs = {{.target = "a"}, {.target = "b"}}});
        notes << std::to_string(id) + "\n" << std::flush;
        db::cancel(database, id);
      }
    });
  }

  std::vector<db::Id> acknowledged() {
    std::ifstream notes(folder / "acknowledged");
    return {std::istream_iterator<db::Id>(notes), {}};
  }

  TemporaryFolder folder;
  fs::path file = folder / "upgate.db";
};

TEST_F(Stored, AnAcknowledgedWriteSurvivesAKillAndNoneIsHalfThere) {
  std::mt19937 random(1);
  for (int kills = 0; kills < 30; ++kills) {
    const auto before = acknowledged().size();
    const pid_t pid = writer();
    // The first few writers die while the database is being created.
    if (kills >= 5) {
      ASSERT_TRUE(eventually([&] { return acknowledged().size() > before; }));
    }
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 8000));
    kill(pid, SIGKILL);
    ASSERT_TRUE(WIFSIGNALED(wait_status(pid)));
  }
  db::Database database(file);
  for (const auto id : acknowledged()) EXPECT_TRUE(db::find_comparison(database, id)) << id;
  EXPECT_EQ(ask(file, "SELECT count(*) - 2 * (SELECT count(*) FROM comparisons) FROM jobs"), "0");
  EXPECT_EQ(ask(file, "PRAGMA integrity_check"), "ok");
  EXPECT_EQ(ask(file, "PRAGMA journal_mode"), "wal");
}

// Before a new file is in WAL mode, SQLite writes to it through a rollback journal.
TEST_F(Stored, AKillBeforeTheFirstCommitLeavesADatabaseThatOpens) {
  wait_status(in_another_process([&] {
    SQLite::Database sqlite(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    sqlite.exec("PRAGMA cache_size = 1; BEGIN; CREATE TABLE spilled AS SELECT zeroblob(1000000)");
    _exit(0);
  }));
  ASSERT_TRUE(fs::exists(folder / "upgate.db-journal"));
  db::Database database(file);
  EXPECT_TRUE(db::find_comparison(database, db::submit(database, {.jobs = {{.target = "a"}}})));
}

TEST_F(Stored, ABackupBesideAWriterHasAllThatWasAcknowledgedBefore) {
  const pid_t pid = writer();
  ASSERT_TRUE(eventually([&] { return acknowledged().size() > 20; }));
  const auto last = acknowledged().back();
  db::Database(file).back_up(folder / "copy.db");
  kill(pid, SIGKILL);
  wait_status(pid);
  db::Database copy(folder / "copy.db");
  EXPECT_TRUE(db::find_comparison(copy, last));
  EXPECT_EQ(ask(folder / "copy.db", "PRAGMA integrity_check"), "ok");
  EXPECT_EQ(fs::status(folder / "copy.db").permissions() & fs::perms::others_all, fs::perms::none);
}

TEST_F(Stored, ANewerOrForeignDatabaseIsRefusedUntouched) {
  const auto refusal = [&] {
    const auto before = util::sha256_of_file(file);
    auto message = error_of<util::InputError>([&] { return db::Database(file); });
    EXPECT_EQ(util::sha256_of_file(file), before);
    return message;
  };
  // The writer dies with its change still in the write-ahead log.
  wait_status(in_another_process([&] {
    const db::Database made(file);
    SQLite::Database(file.string(), SQLite::OPEN_READWRITE).exec("PRAGMA user_version = 99");
    _exit(0);
  }));
  EXPECT_THAT(refusal(), HasSubstr("has version 99"));
  file = folder / "other.db";
  SQLite::Database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec("CREATE TABLE theirs (a)");
  EXPECT_THAT(refusal(), HasSubstr("not upgate's"));
  file = put(folder / "text.db", std::string(2000, 'x'));
  EXPECT_THAT(refusal(), HasSubstr("not a database"));
}

TEST_F(Stored, ADatabaseOfTheFirstVersionOpensWhole) {
  SQLite::Database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec(std::string(db::migrations()[0].text) + R"(
PRAGMA application_id = 0x75706774; PRAGMA user_version = 1;
INSERT INTO comparisons VALUES (5, 'done', 'pass', 'git:v1', 'git:v2', 'ci', 1, 2, '', '{}');
INSERT INTO jobs (comparison, target, labels, isa, is_private, queued) VALUES (5, 'a', '', '', 0, 1);)");
  db::Database database(file);
  const auto kept = db::find_comparison(database, 5).value_or(db::Comparison{});
  EXPECT_EQ(kept.candidate + kept.verdict + kept.jobs.at(0).target, "git:v2passa");
  EXPECT_THAT(db::passed_nightly(database, ""), IsEmpty());
  EXPECT_EQ(db::submit(database, {.jobs = {{.target = "a"}}, .nightly = "a/b"}), 6);
}

TEST_F(Stored, ADatabaseOfTheThirdVersionHasOnlyComparisons) {
  std::string schema;
  for (const auto& migration : db::migrations().first(3)) schema += migration.text;
  SQLite::Database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE).exec(schema + R"(
PRAGMA application_id = 0x75706774; PRAGMA user_version = 3;
INSERT INTO comparisons VALUES (5, 'queued', '', 'git:v1', 'git:v2', 'ci', 1, 0, '', '{}', '');
INSERT INTO jobs (comparison, target, labels, isa, is_private, queued) VALUES (5, 'a', '', '', 0, 1);)");
  db::Database database(file);
  EXPECT_FALSE(db::list_comparisons(database, {.limit = 9}).at(0).jobs.at(0).is_background);
  EXPECT_THAT(db::list_comparisons(database, {.limit = 9, .is_search = true}), IsEmpty());
}

TEST_F(Stored, ADatabaseOfTheSecondVersionOpensWholeAndItsJobsWaitForTheHistory) {
  SQLite::Database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec(std::string(db::migrations()[0].text) + std::string(db::migrations()[1].text) + R"(
PRAGMA application_id = 0x75706774; PRAGMA user_version = 2;
INSERT INTO comparisons VALUES (5, 'done', 'pass', 'git:v1', 'git:v2', 'a/b#1', 1, 2, '', '{}', '');
INSERT INTO jobs (id, comparison, target, labels, isa, is_private, queued, state)
  VALUES (7, 5, 'a', '', '', 0, 1, 'done'), (8, 5, 'b', '', '', 0, 1, 'not-run');
INSERT INTO validations VALUES (1, 'a/b', 1, 'moved', 'key1', 1, '{"review": {"subjects": [{}]}}'),
                               (2, 'a/b', 2, 'docs', 'key2', 1, '{"review": {"subjects": []}}');)");
  db::Database database(file);
  EXPECT_EQ(db::find_comparison(database, 5).value_or(db::Comparison{}).jobs.size(), 2U);
  EXPECT_THAT(db::last_upgrades(database, 9, 9),
              ElementsAre(testing::Field(&db::Validation::head, "moved")));
  EXPECT_EQ(db::next_for_history(database).value_or(db::Job{}).id, 7);
  db::add_to_history(database, {7, 5}, {{{"--conv 1"}, {.speed = {.speedup = 2}}}}, "");
  EXPECT_FALSE(db::next_for_history(database));
  const auto kept = db::history_of(database, {"--conv 1"}, 9).at(0).point.speed;
  EXPECT_EQ(speedup_text(kept), "2.00× (no interval)");
  EXPECT_FALSE(kept.change || kept.time);
}

TEST(Disk, IsBlamedOnlyForItsOwnErrors) {
  EXPECT_TRUE(db::is_disk_failure(SQLite::Exception("full", SQLITE_FULL)));
  EXPECT_TRUE(db::is_disk_failure(std::system_error(ENOSPC, std::generic_category())));
  EXPECT_TRUE(db::is_disk_failure(std::system_error(EDQUOT, std::generic_category())));
  EXPECT_FALSE(db::is_disk_failure(SQLite::Exception("locked", SQLITE_BUSY)));
  EXPECT_FALSE(db::is_disk_failure(std::system_error(EACCES, std::generic_category())));
}

TEST_F(Stored, OldTracesGoAndReportsStay) {
  db::Database database(file);
  const auto id = db::submit(database, {.jobs = {{.target = "a"}}});
  db::change_job(database, id, [](db::Job& job) { return !(job.lease = "lease").empty(); });
  for (const auto* name : {"baseline.log", "report.json", "private.json"})
    db::put_file(database, id, "lease", name, util::gzip(name));
  EXPECT_EQ(db::drop_traces(database, db::now() - std::chrono::days(1)), 0);
  EXPECT_EQ(db::drop_traces(database, db::now() + std::chrono::days(1)), 1);
  EXPECT_FALSE(db::gzip_of(database, id, "baseline.log"));
  EXPECT_EQ(util::gunzip(db::gzip_of(database, id, "private.json").value_or("")), "private.json");
}

TEST_F(Stored, ATokenIsKeptOnlyAsItsDigest) {
  std::string secret;
  {
    db::Database database(file);
    secret = db::make_token(database, "ci", {"submit"});
    EXPECT_THROW((void)db::make_token(database, "ci", {"read"}), util::InputError);
    EXPECT_FALSE(db::find_live_token(database, util::sha256(secret)));
    EXPECT_TRUE(db::find_live_token(database, secret));
  }
  std::ostringstream bytes;
  bytes << std::ifstream(file).rdbuf();
  EXPECT_TRUE(bytes.str().find(util::sha256(secret)) != std::string::npos);
  EXPECT_TRUE(bytes.str().find(secret) == std::string::npos);
}

}  // namespace
}  // namespace upgate::test
