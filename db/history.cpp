#include "db/history.hpp"

#include <functional>
#include <nlohmann/json.hpp>

#include "core/report/json.hpp"
#include "db/jobs.hpp"
#include "db/transaction.hpp"

namespace upgate::db {
namespace {

const std::string select_series = "SELECT name, is_workload, is_private FROM series ";

// A run, and then the columns of `points`.
struct PointRow {
  core::Run run;
  core::Sides<core::Status> statuses;
  bool is_metric = false;
  std::optional<double> change, speedup, threshold, low, high, baseline, candidate;
};

core::HistoryEntry entry_of(const PointRow& row) {
  core::Speed speed;
  if (row.change) speed.change = static_cast<core::Change>(static_cast<int>(*row.change));
  speed.speedup = row.speedup;
  speed.threshold = row.threshold;
  if (row.low && row.high) speed.interval = {*row.low, *row.high};
  if (row.baseline && row.candidate)
    speed.time = {util::Nanoseconds(*row.baseline), util::Nanoseconds(*row.candidate)};
  return {row.run, {.statuses = row.statuses, .speed = speed, .is_metric = row.is_metric}};
}

void add_point(Transaction& transaction, Id job, const core::Series& series,
               const core::Point& point) {
  const auto id = transaction.first<std::int64_t>(
      "INSERT INTO series (is_workload, is_private, last_job, name) VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT DO UPDATE SET is_private = is_private OR ?2, last_job = max(last_job, ?3) "
      "RETURNING id",
      series.is_workload, series.is_private, job, series.name);
  const auto& speed = point.speed;
  const auto part = [](const auto& whole, const auto& read) {
    return whole ? std::optional(std::invoke(read, *whole)) : std::nullopt;
  };
  transaction.run("REPLACE INTO points VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, job,
                  point.statuses.baseline, point.statuses.candidate, point.is_metric, speed.change,
                  speed.speedup, speed.threshold, part(speed.interval, &core::Interval::low),
                  part(speed.interval, &core::Interval::high),
                  part(speed.time, [](auto& time) { return time.baseline.count(); }),
                  part(speed.time, [](auto& time) { return time.candidate.count(); }));
}

}  // namespace

std::optional<Job> next_for_history(Database& database) {
  return read(database).first<Job>(
      select_jobs +
      "INDEXED BY jobs_for_history WHERE state = 'done' AND NOT is_in_history "
      "ORDER BY id DESC LIMIT 1");
}

void add_to_history(Database& database, const core::Run& run,
                    const std::vector<std::pair<core::Series, core::Point>>& points,
                    std::string_view overview_gzip) {
  const auto& [runner, identity, cpu, target, isa, threads] = run.machine;
  const auto& [before, after] = run.builds;
  Transaction transaction(database, Transaction::writing);
  transaction.run("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", run.job,
                  run.comparison, runner, identity, cpu, target, isa, threads, before.spec,
                  before.version, before.sha256, after.spec, after.version, after.sha256);
  for (const auto& [series, point] : points) add_point(transaction, run.job, series, point);
  if (!overview_gzip.empty())
    transaction.run("INSERT OR IGNORE INTO overviews VALUES (?, ?)", run.job, Blob{overview_gzip});
  transaction.run("UPDATE jobs SET is_in_history = 1 WHERE id = ?", run.job);
  transaction.commit();
}

std::optional<std::string> overview_gzip_of(Database& database, Id job) {
  return read(database).first<std::string>("SELECT gzip FROM overviews WHERE job = ?", job);
}

std::optional<core::Series> find_series(Database& database, const core::Series& named) {
  return read(database).first<core::Series>(select_series + "WHERE is_workload = ? AND name = ?",
                                            named.is_workload, named.name);
}

std::vector<core::Series> list_series(Database& database, const SeriesFilter& filter) {
  return read(database).all<core::Series>(
      select_series +
          "WHERE is_workload = ? AND (? OR NOT is_private) AND NOT EXISTS (SELECT 1 FROM "
          "json_each(?) WHERE instr(lower(name), value) = 0) ORDER BY last_job DESC, name "
          "LIMIT ?",
      filter.is_workload, filter.with_private, core::json_line(filter.words), filter.limit);
}

std::vector<core::HistoryEntry> history_of(Database& database, const core::Series& series,
                                           int limit) {
  const auto rows = read(database).all<PointRow>(
      "SELECT runs.*, baseline_status, candidate_status, is_metric, change, speedup, threshold, "
      "low, high, points.baseline, points.candidate FROM points JOIN runs USING (job) WHERE "
      "series = (SELECT id FROM series WHERE is_workload = ? AND name = ?) "
      "ORDER BY points.job DESC LIMIT ?",
      series.is_workload, series.name, limit);
  return util::map(rows, entry_of);
}

}  // namespace upgate::db
