#pragma once
#include <vector>

#include "runners/agent/client.hpp"
#include "util/aliases.hpp"
#include "util/progress.hpp"

// `upgate runner`: takes jobs from a server and runs them on this machine.
namespace upgate::runners {

struct RunnerSettings {
  ServerAddress server;
  std::string job;   // if set, the runner takes only this job, and then ends
  std::string name;  // empty: the host name
  Strings labels;
  fs::path spool;  // empty: a folder in the cache
  std::vector<fs::path> hidden;
  bool without_sandbox = false;
};

// Throws std::runtime_error with the remedy, unless there is a sandbox.
void require_sandbox_for_jobs();

// Takes jobs from the server, one at a time, and keeps trying while the server is down. On an
// interrupt, it hands its job back and returns. Throws Rejection if the server rejects this runner.
void serve_jobs(const RunnerSettings& settings);

// Reports a job's progress to its runner on the standard output, and logs to the standard error.
class JobProgress : public util::Progress {
 public:
  void begin(const std::string& activity) override;
  void advance(double fraction) override;
  void warn(const std::string& message) override;

 private:
  int percent_ = -1;
};

}  // namespace upgate::runners
