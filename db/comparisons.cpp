#include "db/comparisons.hpp"

#include "db/jobs.hpp"
#include "db/transaction.hpp"
#include "util/text.hpp"

namespace upgate::db {
namespace {

const std::string select_comparisons =
    "SELECT id, state, verdict, baseline, candidate, caller, created, finished, task FROM "
    "comparisons ";

void add_jobs_to(Comparison& comparison, Transaction& transaction) {
  comparison.jobs =
      transaction.all<Job>(select_jobs + "WHERE comparison = ? ORDER BY id", comparison.id);
}

void enqueue(Transaction& transaction, Id comparison, const std::vector<Job>& jobs,
             const std::string& caller) {
  for (const auto& job : jobs) {
    // A search adds nothing to the history, so ?8 also marks it as already there.
    transaction.run(
        "INSERT INTO jobs (comparison, target, labels, isa, is_private, queued, is_background, "
        "is_search, is_in_history, caller, created) VALUES (?, ?, ?, ?, ?, ?, ?, ?8, ?8, ?9, ?6)",
        comparison, job.target, util::join(job.labels, " "), job.isa, job.is_private, now(),
        job.is_background, job.is_search, caller);
  }
  if (transaction.first<std::int64_t>("SELECT count(*) FROM jobs WHERE finished = 0") >
      most_open_jobs) {
    throw QueueFull("the queue holds at most {} jobs. Try again later, or cancel some comparisons.",
                    most_open_jobs);
  }
}

}  // namespace

Id submit(Database& database, const NewComparison& comparison) {
  Transaction transaction(database, Transaction::writing);
  struct Earlier {
    Id id = 0;
    std::string submission;
  };
  const auto earlier = transaction.first<Earlier>(
      "SELECT id, submission FROM comparisons "
      "WHERE caller = ? AND idempotency_key = ? AND idempotency_key != ''",
      comparison.caller, comparison.idempotency_key);
  if (earlier && earlier->submission == comparison.submission) return earlier->id;
  if (earlier)
    throw Conflict(
        "this Idempotency-Key was used for comparison {}, with another body. Send a new key.",
        earlier->id);
  transaction.run(
      "INSERT INTO comparisons (baseline, candidate, caller, created, idempotency_key, submission, "
      "nightly, task) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      comparison.baseline, comparison.candidate, comparison.caller, now(),
      comparison.idempotency_key, comparison.submission, comparison.nightly, comparison.task);
  const Id id = transaction.sqlite().getLastInsertRowid();
  enqueue(transaction, id, comparison.jobs, comparison.caller);
  transaction.commit();
  return id;
}

std::optional<Comparison> find_comparison(Database& database, Id id) {
  Transaction transaction(database, Transaction::reading);
  auto found = transaction.first<Comparison>(select_comparisons + "WHERE id = ?", id);
  if (found) add_jobs_to(*found, transaction);
  return found;
}

std::string submission_of(Database& database, Id id) {
  return read(database)
      .first<std::string>("SELECT submission FROM comparisons WHERE id = ?", id)
      .value_or("");
}

std::vector<Comparison> list_comparisons(Database& database, const Filter& filter) {
  // Only the conditions that are given, so that SQLite can use their indexes.
  auto sql = select_comparisons + "WHERE id < ?1 AND task " + (filter.is_search ? "!=" : "=") +
             " 'compare'";
  for (const auto& [value, condition] :
       {std::pair{&filter.state, "state = ?2"},
        {&filter.verdict, "verdict = ?3"},
        {&filter.baseline, "baseline = ?4"},
        {&filter.candidate, "candidate = ?5"},
        {&filter.target,
         "EXISTS (SELECT 1 FROM jobs WHERE comparison = comparisons.id AND target = ?6)"}}) {
    if (!value->empty()) sql.append(" AND ").append(condition);
  }
  Transaction transaction(database, Transaction::reading);
  auto found = transaction.all<Comparison>(sql + " ORDER BY id DESC LIMIT ?7", filter.before,
                                           filter.state, filter.verdict, filter.baseline,
                                           filter.candidate, filter.target, filter.limit);
  for (auto& comparison : found) add_jobs_to(comparison, transaction);
  return found;
}

Strings passed_nightly(Database& database, const std::string& repository) {
  return read(database).all<std::string>(
      "SELECT candidate FROM comparisons WHERE verdict = 'pass' AND id IN (SELECT max(id) "
      "FROM comparisons WHERE nightly = ? AND nightly != '' AND state = 'done' "
      "GROUP BY candidate) ORDER BY id DESC LIMIT 100",
      repository);
}

std::string nightly_state(Database& database, const std::string& repository) {
  return read(database)
      .first<std::string>("SELECT state FROM nightlies WHERE repository = ?", repository)
      .value_or("");
}

void put_nightly_state(Database& database, const std::string& repository,
                       const std::string& state) {
  write(database, "REPLACE INTO nightlies VALUES (?, ?)", repository, state);
}

std::string cancel(Database& database, Id id) {
  Transaction transaction(database, Transaction::writing);
  if (transaction.run("UPDATE jobs SET state = 'cancelled', cause = '', reason = '', lease = '', "
                      "finished = ? WHERE comparison = ? AND finished = 0",
                      now(), id) == 0)
    return {};
  auto verdict = update_comparison(transaction, id);
  transaction.commit();
  return verdict;
}

void rerun(Database& database, Id id, const std::vector<Job>& jobs, const std::string& caller) {
  Transaction transaction(database, Transaction::writing);
  for (const auto& job : jobs) {
    if (transaction.run("UPDATE jobs SET is_current = 0 "
                        "WHERE comparison = ? AND target = ? AND is_current AND finished != 0",
                        id, job.target) == 0)
      throw Conflict("the job {} has not ended. Wait for it, or cancel.", job.target);
  }
  enqueue(transaction, id, jobs, caller);
  if (transaction.first<std::int64_t>("SELECT count(*) FROM jobs WHERE comparison = ?", id) >
      most_jobs_of_one)
    throw Conflict("a comparison has at most {} jobs, reruns included. Submit it anew.",
                   most_jobs_of_one);
  update_comparison(transaction, id);
  transaction.commit();
}

}  // namespace upgate::db
