#pragma once
#include "server/http/router.hpp"

namespace upgate::server {

// Hands each job whose target has a partition to Slurm, follows the job, and cancels jobs that are
// no longer wanted. Slurm decides which node runs a job, and when. The nodes call `url`. This is
// one round, for one thread, and may wait long for Slurm's controller.
void tend_slurm(const Context& context, const std::string& url);

}  // namespace upgate::server
