#pragma once
#include <cstdint>
#include <string>

#include "util/aliases.hpp"
#include "util/time.hpp"

namespace upgate::core {

// The [service] table: what the API may ask for, and the limits of a job.
struct Service {
  // The allow-lists. An entry may end in a pattern with * and ?, but its URL must be literal.
  Strings sources{"debian:*", "conda:*", "git:v*"};
  Strings acls{"v*", "debian:*"};
  Strings cmake_options;

  Strings default_targets{"native"};
  util::Seconds longest_budget = std::chrono::hours(1);

  bool has_public_pages = false;  // anyone may read the dashboard, without signing in

  std::int64_t memory = 16'000'000'000;  // bytes, for each process
  util::Seconds job_timeout = std::chrono::hours(6);
  util::Seconds lease = std::chrono::minutes(1);
  util::Seconds runner_wait = std::chrono::minutes(15);  // for a job that no live runner could take
  int attempts = 3;
  int keep_traces_days = 30;

  // How a Slurm node reaches the server, and which upgate it starts. If empty, they are the address
  // that the server listens on, and the server's own program.
  std::string url, program;
  Strings runner_arguments;
};

}  // namespace upgate::core
