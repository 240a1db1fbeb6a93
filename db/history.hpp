#pragma once
#include <optional>

#include "core/report/history.hpp"
#include "db/records.hpp"

// The results of each workload and case, job by job.
namespace upgate::db {

// The newest job that is done and not yet in the history.
[[nodiscard]] std::optional<Job> next_for_history(Database& database);
void add_to_history(Database& database, const core::Run& run,
                    const std::vector<std::pair<core::Series, core::Point>>& points,
                    std::string_view overview_gzip);
// Empty until the job is in the history, and for ever if its report cannot be read.
[[nodiscard]] std::optional<std::string> overview_gzip_of(Database& database, Id job);

// A workload that was private in any run is private.
[[nodiscard]] std::optional<core::Series> find_series(Database& database,
                                                      const core::Series& named);

struct SeriesFilter {
  bool is_workload = false, with_private = false;
  Strings words;  // in lower case; a name must contain them all
  int limit = 0;
};
// The series that ran most recently come first.
[[nodiscard]] std::vector<core::Series> list_series(Database& database, const SeriesFilter& filter);

// Newest first.
[[nodiscard]] std::vector<core::HistoryEntry> history_of(Database& database,
                                                         const core::Series& series, int limit);

}  // namespace upgate::db
