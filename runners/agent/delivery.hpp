#pragma once
#include "runners/agent/client.hpp"
#include "runners/agent/job_folder.hpp"

namespace upgate::runners {

// A call about the job, under its lease.
[[nodiscard]] system::HttpRequest job_call(const core::Assignment& assignment, const char* method,
                                           const std::string& action, std::string_view body = {});

// Sends what an ended job left, for as long as that takes, and then empties the folder. It is
// dropped only if the server has given the job to another, or cancelled it. Throws Refusal, and
// keeps all, if the token is no good.
void deliver(const JobFolder& folder, Client& client);

}  // namespace upgate::runners
