#pragma once
#include <map>
#include <mutex>

#include "core/config/target.hpp"
#include "core/protocol/job.hpp"
#include "db/records.hpp"

namespace upgate::server {

// What a runner must be, to take a job.
struct Requirements {
  std::string architecture, isa;
  std::vector<std::string> labels;
  bool is_emulated = false;  // on any machine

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

// Null if it is idle.
[[nodiscard]] const db::Job* job_on(const SeenRunner& runner, const std::vector<db::Job>& open);

// The runners that have called lately. They call often, so none of this is stored. Safe from any
// thread.
class Fleet {
 public:
  // A runner that was silent for `timeout` is no longer live.
  explicit Fleet(util::Seconds timeout) : timeout_(timeout) {}

  // Throws HttpError if there are too many.
  void record(const SeenRunner& runner);
  // For a call that does not tell its facts. Does nothing if it is not known.
  void note_contact(const std::string& id, db::Time now);
  void forget(const std::string& id);
  [[nodiscard]] std::vector<SeenRunner> live(db::Time now);

 private:
  util::Seconds timeout_;
  std::mutex mutex_;
  std::map<std::string, SeenRunner> runners_;
};

// Whether the runner should take the job, with the others about. It leaves it to real hardware
// rather than emulate, and to another rather than fail at it again.
[[nodiscard]] bool should_take(const core::RunnerFacts& runner, const db::Job& job,
                               const Requirements& requirements,
                               const std::vector<SeenRunner>& live);
[[nodiscard]] bool can_be_served(const Requirements& requirements,
                                 const std::vector<SeenRunner>& live);

}  // namespace upgate::server
