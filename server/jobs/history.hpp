#pragma once
#include "db/database.hpp"

namespace upgate::server {

// Puts one job that is done into the history, from its public report, and stores that report's
// overview. Returns false if none was waiting.
bool extend_history(db::Database& database);

}  // namespace upgate::server
