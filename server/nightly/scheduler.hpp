#pragma once
#include "forge/github/client.hpp"
#include "server/http/router.hpp"
#include "server/nightly/state.hpp"

// Runs the nightlies, and notifies their teams.
namespace upgate::server {

// Reads the pins and upstream's refs as they are now, and submits their comparisons. The same `day`
// never starts a comparison twice, and is the seed of `explore`. Throws std::runtime_error with the
// reason if it cannot start.
[[nodiscard]] std::vector<NightlyComparison> start_nightly_comparisons(const Context& context,
                                                                       const core::Nightly& nightly,
                                                                       forge::GitHubClient* github,
                                                                       std::int64_t day,
                                                                       const NightlyState& state);

// Checks the nightly's workloads and targets as the API would. Throws InputError.
void check_nightly(const Context& context, const core::Nightly& nightly);

// Starts each [[nightly]] once a day, and posts to the webhook when a result differs from the night
// before. After missed nights, it runs once to catch up. For one thread.
class NightlyScheduler {
 public:
  // Throws InputError if a [[nightly]] or the webhook's file cannot be used.
  explicit NightlyScheduler(const Context& context);

  // Does what is due. Call it often.
  void tick(db::Time now);

 private:
  void start(const core::Nightly& nightly, db::Time now, NightlyState& state);
  void collect(const core::Nightly& nightly, NightlyState& state);
  void notify(db::Time now, NightlyState& state);

  const Context& context_;
  std::string webhook_;
  std::optional<forge::GitHubClient> github_;
};

}  // namespace upgate::server
