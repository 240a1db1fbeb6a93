#pragma once
#include "core/report/review.hpp"
#include "server/http/router.hpp"

// What the API, the pages and the bot all do with searches.
namespace upgate::server {

// The bisection of what a job's comparison found: the findings with those ids; or else those that
// block; or else all that got worse. Empty if there is none that can be followed.
[[nodiscard]] std::optional<core::Submission> bisection_of(db::Database& database,
                                                           const db::Job& job,
                                                           const core::Report& report,
                                                           const std::vector<std::string>& ids);

// Queues it, with the needs of the job that it follows.
db::Id start_bisection(db::Database& database, const core::Submission& bisection,
                       const db::Job& job, const std::string& caller, const std::string& key);

// Of the comparison that the path names, on the first target that fits. Throws as a route may.
db::Id bisect_comparison(const Call& call, const std::string& target,
                         const std::vector<std::string>& ids, const std::string& key);

// With its result, or with why it has none yet.
[[nodiscard]] core::Inquiry inquiry_of(db::Database& database, db::Id search, bool with_private);

}  // namespace upgate::server
