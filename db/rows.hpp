#pragma once
#include "db/records.hpp"
#include "db/transaction.hpp"

// What this folder's queries share.
namespace upgate::db {

extern const std::string select_jobs;  // its columns are in the order of Job's members

// Derives the comparison's state and verdict from its current jobs. A rerun that ended without a
// report may first yield to the job before it. Returns the verdict; empty while the comparison is
// open, and for a search.
std::string update_comparison(Transaction& transaction, Id comparison);

}  // namespace upgate::db
