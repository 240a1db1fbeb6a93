#pragma once
#include "core/report/review.hpp"
#include "server/http/router.hpp"

// What the API, the pages and the bot all do with searches.
namespace upgate::server {

// The submission that bisects a job's findings: those with the given ids; without ids, those that
// block; if none blocks, all that got worse. Empty if no such finding can be bisected.
[[nodiscard]] std::optional<core::Submission> bisection_of(db::Database& database,
                                                           const db::Job& job,
                                                           const core::Report& report,
                                                           const Strings& ids);

// Queues the bisection, with the same requirements of a runner as `job`.
db::Id start_bisection(db::Database& database, const core::Submission& bisection,
                       const db::Job& job, const std::string& caller, const std::string& key);

// Bisects the comparison that the path names, on the first target that fits. Throws as a route may.
db::Id bisect_comparison(const Call& call, const std::string& target, const Strings& ids,
                         const std::string& key);

// The search with its result, or with the reason why it has none.
[[nodiscard]] core::Inquiry inquiry_of(db::Database& database, db::Id search, bool with_private);

}  // namespace upgate::server
