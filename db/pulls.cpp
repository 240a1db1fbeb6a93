#include "db/pulls.hpp"

#include "db/transaction.hpp"

namespace upgate::db {
namespace {

const std::string select_validations =
    "SELECT id, repository, number, head, report_key, created, plan, is_upgrade FROM validations ";
const std::string of_pull = "WHERE repository = ? AND number = ?";

}  // namespace

std::optional<Pull> find_pull(Database& database, const PullId& id) {
  Transaction transaction(database, Transaction::reading);
  struct Stored {
    bool is_watched = false;
    std::string state;
  };
  const auto stored = transaction.first<Stored>("SELECT is_watched, state FROM pulls " + of_pull,
                                                id.repository, id.number);
  if (!stored) return std::nullopt;
  return Pull{
      id, stored->is_watched, stored->state,
      transaction.first<Validation>(select_validations + of_pull + " ORDER BY id DESC LIMIT 1",
                                    id.repository, id.number)};
}

std::vector<PullId> watched_pulls(Database& database) {
  return read(database).all<PullId>("SELECT repository, number FROM pulls WHERE is_watched");
}

std::optional<Validation> find_validation(Database& database, const std::string& report_key) {
  return read(database).first<Validation>(select_validations + "WHERE report_key = ?", report_key);
}

std::vector<Validation> validations_of(Database& database, const PullId& id, Id before, int limit) {
  return read(database).all<Validation>(
      select_validations + of_pull + " AND id < ? ORDER BY id DESC LIMIT ?", id.repository,
      id.number, before, limit);
}

std::vector<Validation> last_upgrades(Database& database, Id before, int limit) {
  return read(database).all<Validation>(
      select_validations +
          "WHERE id IN (SELECT max(id) FROM validations WHERE is_upgrade GROUP BY repository, "
          "number) AND id < ? ORDER BY id DESC LIMIT ?",
      before, limit);
}

void put_pull(Database& database, const Pull& pull,
              const std::vector<std::pair<std::string, std::string>>& updates, Id delivery) {
  const auto& [repository, number] = pull.id;
  Transaction transaction(database, Transaction::writing);
  transaction.run(
      "INSERT INTO pulls (repository, number, is_watched, state) VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT DO UPDATE SET is_watched = ?3, state = ?4",
      repository, number, pull.is_watched, pull.state);
  if (const auto& validation = pull.validation; validation && validation->id == 0) {
    transaction.run(
        "INSERT INTO validations (repository, number, head, report_key, created, plan, is_upgrade) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        repository, number, validation->head, validation->report_key, validation->created,
        validation->details, validation->is_upgrade);
  }
  for (const auto& [key, body] : updates) {
    transaction.run(
        "REPLACE INTO outbox (repository, number, place, created, body) VALUES (?, ?, ?, ?, ?)",
        repository, number, key, now(), body);
  }
  transaction.run("UPDATE deliveries SET event = '' WHERE id = ?", delivery);
  transaction.commit();
}

std::int64_t comment_id_of(Database& database, const PullId& id) {
  return read(database)
      .first<std::int64_t>("SELECT comment FROM pulls " + of_pull, id.repository, id.number)
      .value_or(0);
}

void put_comment_id(Database& database, const PullId& id, std::int64_t comment) {
  write(database, "UPDATE pulls SET comment = ? " + of_pull, comment, id.repository, id.number);
}

}  // namespace upgate::db
