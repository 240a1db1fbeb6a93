#pragma once
#include "core/workload.hpp"
#include "db/comparisons.hpp"
#include "db/files.hpp"
#include "server/http/router.hpp"

// What the API and the pages both do. Each throws as a route may.
namespace upgate::server {

// Limits of a request's body. An action is a cancel, a rerun, a bisect or a delete.
inline constexpr std::size_t largest_action = 4096, largest_submission = 1U << 20U,
                             largest_upload = 32U << 20U;

[[nodiscard]] db::Comparison comparison_at(const Call& call, db::Id id);
[[nodiscard]] db::Comparison search_at(const Call& call, db::Id id);
// The one that the path names.
[[nodiscard]] db::Job job_at(const Call& call);

// A POST that needs the scope `submit`.
[[nodiscard]] inline Route submit_route(const std::string& path, Response (*answer)(const Call&),
                                        std::size_t largest_body = largest_action,
                                        Lane lane = Lane::pool) {
  return {"POST", path, Scope::submit, answer, {}, largest_body, lane};
}

// The parameter `before`, for a page of a list.
[[nodiscard]] db::Id before_in(const Request& request);

// The API's page of a list, by the parameters `before` and `limit`.
[[nodiscard]] Json page_json(const Call& call, db::Filter filter, const char* name,
                             const std::function<Json(const db::Comparison&)>& json_of);
// How long the parameter `wait` lets an answer wait for it to end.
[[nodiscard]] std::chrono::seconds max_wait_for(const Call& call, const db::Comparison& comparison);
// Calls `start` with the request's Idempotency-Key.
db::Id with_key(const Call& call, const std::function<db::Id(const std::string&)>& start);

// Only when asked for, so that an admin's token in a public CI log gives nothing away.
[[nodiscard]] bool wants_private(const Call& call);

// Of a job that is done, as JSON.
[[nodiscard]] std::string report_of(db::Database& database, const db::Job& job, bool with_private);

[[nodiscard]] std::vector<db::File> shown_files(db::Database& database, db::Id job,
                                                bool with_private);
// The route for a path with a job and the name of one of those.
[[nodiscard]] Response show_file(const Call& call);

// Throws db::Conflict if the caller used the key for another submission.
db::Id submit(const Call& call, core::Submission submission, const std::string& key);
// The jobs with those targets, or all if there are none.
void rerun(const Call& call, const db::Comparison& comparison, std::vector<std::string> targets);

// What an upload's id may start with.
[[nodiscard]] bool is_upload_name(const std::string& name);
// Reads and stores the file. Returns it, with the id that a submission names it by.
[[nodiscard]] core::Workload upload(const Context& context, const std::string& bytes,
                                    const std::string& name, const std::string& dims,
                                    bool is_private);
// Stores a public upload as a private one, and returns its new id. The public one is deleted unless
// a comparison names it. Any other name is returned as it is.
[[nodiscard]] std::string make_upload_private(db::Database& database, const std::string& id);
// The one that the path names.
void delete_upload(const Call& call);

}  // namespace upgate::server
