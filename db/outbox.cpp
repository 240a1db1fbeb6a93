#include "db/outbox.hpp"

#include "db/transaction.hpp"

namespace upgate::db {
namespace {

std::string table_of(Box box) { return box == Box::outbox ? "outbox" : "deliveries"; }

}  // namespace

bool put_delivery(Database& database, const std::string& guid, const std::string& sha256,
                  const Message& message, bool is_command) {
  return write(database,
               "INSERT OR IGNORE INTO deliveries (guid, sha256, repository, number, is_command, "
               "created, event) VALUES (?, ?, ?, ?, ?, ?, ?)",
               guid, sha256, message.pull.repository, message.pull.number, is_command, now(),
               message.body) > 0;
}

std::optional<Message> take_message(Database& database, Box box, Time now) {
  auto message = read(database).first<Message>(
      box == Box::outbox
          ? "SELECT id, repository, number, created, attempts, body FROM outbox "
            "WHERE not_before <= ? ORDER BY id LIMIT 1"
          : "SELECT id, repository, number, created, attempts, event FROM deliveries "
            "WHERE id IN (SELECT min(id) FROM deliveries WHERE event != '' GROUP BY "
            "repository, number) "
            "AND not_before <= ? ORDER BY id LIMIT 1",
      now);
  if (message)
    write(database, "UPDATE " + table_of(box) + " SET attempts = attempts + 1 WHERE id = ?",
          message->id);
  return message;
}

void defer_message(Database& database, Box box, Id id, Time until) {
  write(database, "UPDATE " + table_of(box) + " SET not_before = ? WHERE id = ?", until, id);
}

void close_message(Database& database, Box box, Id id) {
  write(database,
        box == Box::outbox ? "DELETE FROM outbox WHERE id = ?"
                           : "UPDATE deliveries SET event = '' WHERE id = ?",
        id);
}

Backlog backlog_of(Database& database, Box box) {
  return read(database)
      .first<Backlog>("SELECT count(*), min(created) FROM " + table_of(box) +
                      (box == Box::outbox ? "" : " WHERE event != ''"))
      .value_or(Backlog{});
}

void forget_deliveries(Database& database, Time before) {
  write(database, "DELETE FROM deliveries WHERE event = '' AND NOT is_command AND created < ?",
        before);
}

Time github_pause(Database& database) {
  return read(database).first<Time>("SELECT until FROM github_pause").value_or(Time{});
}

void put_github_pause(Database& database, Time until) {
  write(database, "UPDATE github_pause SET until = ?", until);
}

}  // namespace upgate::db
