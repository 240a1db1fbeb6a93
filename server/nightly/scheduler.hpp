#pragma once
#include "forge/github/client.hpp"
#include "server/http/router.hpp"

namespace upgate::server {

// Starts each [[nightly]] once a day, and posts to the webhook when a result differs from the night
// before. After missed nights, it runs once to catch up. For one thread.
class Nightlies {
 public:
  // Throws InputError if a [[nightly]] or the webhook's file cannot be used.
  Nightlies(const Context& context, std::string public_url);

  // Does what is due. Call it often.
  void tick(db::Time now);

 private:
  struct State;

  void start(const core::Nightly& nightly, db::Time now, State& state);
  void collect(const core::Nightly& nightly, State& state);
  void notify(db::Time now, State& state);

  const Context& context_;
  std::string public_url_, webhook_;
  std::optional<forge::GitHubClient> github_;
};

}  // namespace upgate::server
