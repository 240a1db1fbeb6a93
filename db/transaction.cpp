#include "db/transaction.hpp"

#include <sqlite3.h>

namespace upgate::db {

Connection::Connection(const fs::path& file)
    : sqlite(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX, 30'000) {
  // FULL, because in WAL mode the usual NORMAL may lose the last commits in a power failure.
  sqlite.exec(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
      "PRAGMA journal_size_limit = 67108864");
}

Transaction::Transaction(Database& database, Kind kind) : database_(database) {
  if (kind == writing) writing_ = std::unique_lock(database.writing_);
  {
    const std::scoped_lock lock(database.pooling_);
    if (!database.idle_.empty()) {
      connection_ = std::move(database.idle_.back());
      database.idle_.pop_back();
    }
  }
  if (!connection_) connection_ = std::make_unique<Connection>(database.file_);
  run(kind == writing ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  const bool is_open = sqlite3_get_autocommit(sqlite().getHandle()) == 0;
  if (is_open && sqlite().tryExec("ROLLBACK") != SQLITE_OK) return;
  const std::scoped_lock lock(database_.pooling_);
  database_.idle_.push_back(std::move(connection_));
}

void Transaction::Reset::operator()(SQLite::Statement* statement) const {
  statement->tryReset();
  statement->clearBindings();
}

}  // namespace upgate::db
