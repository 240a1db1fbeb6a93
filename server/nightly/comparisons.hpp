#pragma once
#include "forge/github/client.hpp"
#include "server/http/router.hpp"

namespace upgate::server {

// One of a night's comparisons.
struct NightlyComparison {
  std::string pin, against;  // together, the same every night
  std::string candidate;
  db::Id comparison = 0;
};

// Reads the pins and upstream's refs as they are now, and submits their comparisons. The same `key`
// again starts none twice. Throws std::runtime_error with the reason why it cannot.
[[nodiscard]] std::vector<NightlyComparison> start_nightly_comparisons(const Context& context,
                                                                       const core::Nightly& nightly,
                                                                       forge::GitHubClient* github,
                                                                       const std::string& key);

// The nightly's workloads and targets, as the API would take them. Throws InputError.
void check_nightly(const Context& context, const core::Nightly& nightly);

}  // namespace upgate::server
