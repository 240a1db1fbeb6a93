#pragma once
#include "db/database.hpp"
#include "server/http/router.hpp"

// What the service's own threads do to jobs, again and again.
namespace upgate::server {

// Adds one finished job to the history, from its public report, and stores that report's overview.
// Returns false if no job was waiting.
bool extend_history(db::Database& database);

// Hands each job whose target has a partition to Slurm, follows the job, and cancels jobs that are
// no longer wanted. Slurm decides which node runs a job, and when. The nodes call `url`. This is
// one round, for one thread, and may wait long for Slurm's controller.
void tend_slurm(const Context& context, const std::string& url);

}  // namespace upgate::server
