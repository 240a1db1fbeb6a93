#pragma once
#include <functional>

#include "core/config/config.hpp"
#include "db/jobs.hpp"
#include "server/jobs/fleet.hpp"
#include "server/metrics.hpp"

// The queue that hands jobs to runners.
namespace upgate::server {

// What an open job is doing or waiting for.
struct Activity {
  std::string text;
  std::optional<double> fraction;
};

// The life of jobs: leases, retries and giving up. Every change of state is stored before it is
// acknowledged. Heartbeats are not: a new server gives each running job a whole lease. Safe from
// any thread. A call under a lease that is not the job's throws db::Conflict.
class Queue {
 public:
  Queue(db::Database& database, const core::Config& config, Metrics& metrics,
        std::function<db::Time()> now = db::now);

  // The oldest job that the runner should take, now under a new lease. Background jobs come last.
  [[nodiscard]] std::optional<db::Job> take(const core::RunnerFacts& runner);
  // Leases this one job, or throws db::Conflict with the reason why the runner cannot have it.
  [[nodiscard]] db::Job take(const core::RunnerFacts& runner, db::Id id);

  // Renews the lease, even an expired lease if no other runner has taken the job. A background job
  // loses its lease if another job has been waiting for this runner.
  void heartbeat(db::Id id, const std::string& lease, const core::RunnerFacts& runner,
                 const Activity& activity);
  // Any call under the lease counts as a heartbeat: a runner sends no heartbeats while it delivers,
  // which lasts as long as the server's disk is full. A call under another lease does nothing.
  void note_contact(const db::Job& job, const std::string& lease);
  // Returns false if this very result was recorded before.
  bool finish(db::Id id, const std::string& lease, const std::string& verdict,
              const std::string& reason);
  void release(db::Id id, const std::string& lease, const core::Abandonment& release);
  // For failures that the server detects. Does nothing if the job has changed since it was read.
  void fail(const db::Job& seen, const core::Abandonment& release);
  void cancel(db::Id comparison);

  // Ends silent leases, and gives up on jobs that no runner came for. Call it often.
  void tick();

  void show_waiting(db::Id id, const std::string& text);
  [[nodiscard]] Activity activity_of(const db::Job& job);
  [[nodiscard]] std::vector<SeenRunner> runners() { return fleet_.live(now_()); }
  // Empty if the operator no longer defines the job's target.
  [[nodiscard]] std::optional<core::Target> target_of(const db::Job& job) const;

 private:
  struct Watch {
    db::Time since;  // the last heartbeat; while queued, when a fitting runner was last seen
    Activity activity;
    std::string state;
  };

  std::optional<db::Job> lease(const db::Job& seen, const core::RunnerFacts& runner);
  [[nodiscard]] bool is_for(const db::Job& job, const core::RunnerFacts& runner,
                            const std::vector<SeenRunner>& live) const;
  void preempt(const db::Job& job, const core::RunnerFacts& runner);
  void end_attempt(db::Job& job, const core::Abandonment& release, bool may_return) const;
  bool change(db::Id id, const std::function<bool(db::Job&)>& edit);
  // The time since Watch::since, which `is_contact` resets to now.
  util::Seconds time_since_contact(const db::Job& job, bool is_contact);

  db::Database& database_;
  const core::Config& config_;
  Metrics& metrics_;
  std::function<db::Time()> now_;
  Fleet fleet_;
  std::mutex mutex_;
  std::map<db::Id, Watch> watches_;
};

}  // namespace upgate::server
