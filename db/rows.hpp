#pragma once
#include "db/records.hpp"
#include "db/transaction.hpp"

// What this folder's queries share.
namespace upgate::db {

extern const std::string select_jobs;
[[nodiscard]] Job job_of(Row& row);

// Derives the comparison's state and verdict from its current jobs, after a rerun without a report
// has given way to the report before it. Returns the verdict, if it now has one and is no search.
std::string update_comparison(Transaction& transaction, Id comparison);

}  // namespace upgate::db
