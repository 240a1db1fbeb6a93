#pragma once
#include <map>
#include <mutex>

#include "core/config/target.hpp"
#include "core/protocol/job.hpp"
#include "db/records.hpp"

// The runners that a server knows, and which of them should take a job.
namespace upgate::server {

// What a job requires of a runner.
struct Requirements {
  std::string architecture, isa;
  Strings labels;
  bool is_emulated = false;  // even on an AArch64 machine

  Requirements(const db::Job& job, const core::Target& target);
  [[nodiscard]] bool are_met_by(const core::RunnerFacts& runner) const;
  // Such as "a runner for aarch64 labelled internal".
  [[nodiscard]] std::string text() const;
};

struct SeenRunner {
  core::RunnerFacts facts;
  db::Time seen;
  bool is_for_one_job = false;
};

// The runner's job; null if the runner is idle.
[[nodiscard]] const db::Job* job_on(const SeenRunner& runner, const std::vector<db::Job>& open);

// The runners that have called lately. They call often, so nothing is stored. Safe from any thread.
class Fleet {
 public:
  // A runner that was silent for `timeout` is no longer live.
  explicit Fleet(util::Seconds timeout) : timeout_(timeout) {}

  // Throws HttpError if there are too many.
  void record(const SeenRunner& runner);
  // For a call that carries no facts. Does nothing if the runner is not known.
  void note_contact(const std::string& id, db::Time now);
  void forget(const std::string& id);
  [[nodiscard]] std::vector<SeenRunner> live(db::Time now);

 private:
  util::Seconds timeout_;
  std::mutex mutex_;
  std::map<std::string, SeenRunner> runners_;
};

// Whether the runner should take the job, given the other live runners. Real hardware goes before
// an emulator, and a runner that failed at the job comes last.
[[nodiscard]] bool should_take(const core::RunnerFacts& runner, const db::Job& job,
                               const Requirements& requirements,
                               const std::vector<SeenRunner>& live);
[[nodiscard]] bool can_be_served(const Requirements& requirements,
                                 const std::vector<SeenRunner>& live);

}  // namespace upgate::server
