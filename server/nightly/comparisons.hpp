#pragma once
#include "forge/github/client.hpp"
#include "server/http/router.hpp"

// Submits the comparisons of one night.
namespace upgate::server {

// One of a night's comparisons.
struct NightlyComparison {
  std::string pin, against;  // together, they identify it from night to night
  std::string candidate;
  db::Id comparison = 0;
};

// Reads the pins and upstream's refs as they are now, and submits their comparisons. The same `key`
// never starts a comparison twice. Throws std::runtime_error with the reason if it cannot start.
[[nodiscard]] std::vector<NightlyComparison> start_nightly_comparisons(const Context& context,
                                                                       const core::Nightly& nightly,
                                                                       forge::GitHubClient* github,
                                                                       const std::string& key);

// Checks the nightly's workloads and targets as the API would. Throws InputError.
void check_nightly(const Context& context, const core::Nightly& nightly);

}  // namespace upgate::server
