#pragma once
#include <memory>

#include "core/config/config.hpp"
#include "db/jobs.hpp"
#include "server/jobs/fleet.hpp"

namespace upgate::server {

// What Prometheus reads. Each label's values are upgate's or the operator's, and never a client's,
// so their number is bounded. Safe from any thread.
class Metrics {
 public:
  explicit Metrics(const core::Config& config);
  ~Metrics();

  void count(const db::JobChange& changed, db::Time now);
  void count_verdict(const std::string& verdict);
  // `route` has its method, or is empty for a request that matched none.
  void count_request(const std::string& route, int status, util::Seconds took);

  // Whether a workload's speedup is exported: a model at its usual batch, or a public [[workload]].
  [[nodiscard]] bool shows(const std::string& workload) const;

  // In Prometheus's text format.
  [[nodiscard]] std::string text(db::Database& database,
                                 const std::vector<SeenRunner>& runners) const;

 private:
  struct Families;
  const core::Config& config_;
  std::unique_ptr<Families> families_;
};

}  // namespace upgate::server
