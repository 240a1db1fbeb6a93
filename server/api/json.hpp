#pragma once
#include "server/http/message.hpp"
#include "server/jobs/queue.hpp"

// The API's JSON forms of what is stored. Fields may be added, and never renamed or removed.
namespace upgate::server {

// In the order in which their targets were submitted.
[[nodiscard]] std::vector<const db::Job*> current_jobs(const db::Comparison& comparison);

// Without `with_private`, an error of a job with a private workload is left out.
[[nodiscard]] std::string reason_of(const db::Job& job, bool with_private);
// The reasons of the jobs that decide the verdict; empty while the comparison is open.
[[nodiscard]] std::string overall_reason(const db::Comparison& comparison, bool with_private);
[[nodiscard]] Json job_json(const db::Job& job, Queue& queue, bool with_private);
// Of a comparison or a search, with its current jobs, and without reports.
[[nodiscard]] Json status_json(const db::Comparison& comparison, Queue& queue, bool with_private);
[[nodiscard]] Json runner_json(const SeenRunner& runner, const std::vector<db::Job>& open);
[[nodiscard]] Json target_json(const core::Target& target);

}  // namespace upgate::server
