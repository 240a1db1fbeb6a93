#pragma once
#include "runners/agent/client.hpp"
#include "runners/agent/job_folder.hpp"

// Sends the result of a job to the server.
namespace upgate::runners {

// A request to /jobs/ID/ACTION that carries the job's lease.
[[nodiscard]] system::HttpRequest job_request(const core::Assignment& assignment,
                                              const char* method, const std::string& action,
                                              std::string_view body = {});

// Sends the files of an ended job, retrying for as long as that takes, and then removes the folder.
// The result is dropped only if the server has cancelled the job or given it to another runner. If
// the token is refused, this keeps the folder and throws Rejection.
void deliver(const JobFolder& folder, Client& client);

}  // namespace upgate::runners
