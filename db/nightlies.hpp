#pragma once
#include <string>

#include "db/database.hpp"

// The state of each repository's nightly, as JSON that only the server interprets.
namespace upgate::db {

// Empty before the repository's first night.
[[nodiscard]] std::string nightly_state(Database& database, const std::string& repository);
void put_nightly_state(Database& database, const std::string& repository, const std::string& state);

}  // namespace upgate::db
