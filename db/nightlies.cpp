#include "db/nightlies.hpp"

#include "db/transaction.hpp"

namespace upgate::db {

std::string nightly_state(Database& database, const std::string& repository) {
  return read(database)
      .first<std::string>("SELECT state FROM nightlies WHERE repository = ?", repository)
      .value_or("");
}

void put_nightly_state(Database& database, const std::string& repository,
                       const std::string& state) {
  write(database, "REPLACE INTO nightlies VALUES (?, ?)", repository, state);
}

}  // namespace upgate::db
