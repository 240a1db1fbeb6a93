#pragma once
#include "db/database.hpp"

namespace upgate::server {

// Adds one finished job to the history, from its public report, and stores that report's overview.
// Returns false if no job was waiting.
bool extend_history(db::Database& database);

}  // namespace upgate::server
