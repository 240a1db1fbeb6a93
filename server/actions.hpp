#pragma once
#include "core/workload.hpp"
#include "db/files.hpp"
#include "server/http/router.hpp"

// What the API and the pages both do. Each function may throw what a route may throw.
namespace upgate::server {

// Limits of a request's body. An action is a cancel, a rerun, a bisect or a delete.
inline constexpr std::size_t largest_action = 4096, largest_submission = 1U << 20U,
                             largest_upload = 32U << 20U;

[[nodiscard]] db::Comparison comparison_at(const Call& call, db::Id id);
[[nodiscard]] db::Comparison search_at(const Call& call, db::Id id);
// Such as "searches/5".
[[nodiscard]] std::string path_of(const db::Comparison& comparison);
// The job that the path names.
[[nodiscard]] db::Job job_at(const Call& call);

// A POST that needs the scope `submit`.
[[nodiscard]] inline Route submit_route(const std::string& path, Response (*answer)(const Call&),
                                        std::size_t largest_body = largest_action,
                                        Lane lane = Lane::pool) {
  return {"POST", path, Scope::submit, answer, {}, largest_body, lane};
}

// The parameter `before`, for a page of a list.
[[nodiscard]] db::Id before_in(const Request& request);

// True only if the request asks, so that an admin's token in a public CI log reveals nothing.
[[nodiscard]] bool wants_private(const Call& call);

// The JSON report of a job that is done.
[[nodiscard]] std::string report_of(db::Database& database, const db::Job& job, bool with_private);

[[nodiscard]] std::vector<db::File> shown_files(db::Database& database, db::Id job,
                                                bool with_private);
// Answers a path with a job's id and the name of one of its shown files.
[[nodiscard]] Response show_file(const Call& call);

// Throws db::Conflict if the caller used the key for another submission.
db::Id submit(const Call& call, core::Submission submission, const std::string& key);
// Reruns the jobs of these targets, or all jobs if no target is given.
void rerun(const Call& call, const db::Comparison& comparison, Strings targets);

// Whether the name may be the start of an upload's id.
[[nodiscard]] bool is_upload_name(const std::string& name);
// Imports and stores the file. Returns the workload, with the id that a submission names it by.
[[nodiscard]] core::Workload upload(const Context& context, const std::string& bytes,
                                    const std::string& name, const std::string& dims,
                                    bool is_private);
// Stores a private copy of a public upload, and returns the copy's id. The public upload is deleted
// unless a comparison uses it. Any other id is returned as it is.
[[nodiscard]] std::string make_upload_private(db::Database& database, const std::string& id);
// Deletes the upload that the path names.
void delete_upload(const Call& call);

}  // namespace upgate::server
