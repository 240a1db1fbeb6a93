#pragma once
#include <filesystem>

#include "server/jobs/queue.hpp"

namespace upgate::server {

// Hands each job whose target has a partition to Slurm, follows the job, and cancels jobs that are
// no longer wanted. Slurm decides which node runs a job, and when. For one thread.
class Slurm {
 public:
  // The nodes call `url`. What their runners print goes into `logs`.
  Slurm(db::Database& database, Queue& queue, const core::Service& service, std::string url,
        std::filesystem::path logs);

  // One round. It may wait long for Slurm's controller.
  void tick();

 private:
  void follow(const std::vector<db::Job>& jobs);
  void submit(const db::Job& job, const core::Target& target);
  [[nodiscard]] std::vector<std::string> sbatch_line(const db::Job& job,
                                                     const core::Target& target) const;

  db::Database& database_;
  Queue& queue_;
  const core::Service& service_;
  std::string url_;
  std::filesystem::path logs_;
};

}  // namespace upgate::server
