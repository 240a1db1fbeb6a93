#pragma once
#include <filesystem>
#include <vector>

#include "runners/agent/client.hpp"
#include "util/progress.hpp"

namespace upgate::runners {

struct RunnerSettings {
  ServerAddress server;
  std::string job;   // if set, it takes this one and ends
  std::string name;  // empty: the machine's
  std::vector<std::string> labels;
  std::filesystem::path spool;  // empty: one in the cache
  std::vector<std::filesystem::path> hidden;
  bool without_sandbox = false;
};

// Throws std::runtime_error with the remedy, unless there is a sandbox.
void require_sandbox_for_jobs();

// Takes jobs from the server, one at a time, and outlasts its outages. When it is interrupted, it
// hands its job back and returns. Throws Refusal if the server will not have it.
void serve_jobs(const RunnerSettings& settings);

// How a job's process tells its runner how far it is: on the standard output. The standard error
// is the job's log.
class JobProgress : public util::Progress {
 public:
  void begin(const std::string& activity) override;
  void advance(double fraction) override;
  void warn(const std::string& message) override;

 private:
  int percent_ = -1;
};

}  // namespace upgate::runners
