#pragma once
#include <stop_token>

#include "db/mail.hpp"
#include "forge/github.hpp"
#include "server/routes.hpp"

namespace upgate::server {

// The text of a file in the data folder, which no runner is shown. Throws InputError.
[[nodiscard]] std::string secret_in(const std::filesystem::path& file, const char* table,
                                    const char* remedy);
// The same for a file of its github/.
[[nodiscard]] std::string github_secret(const std::filesystem::path& data, const std::string& name);
inline constexpr auto webhook_secret = "webhook-secret";

[[nodiscard]] forge::GitHubClient github_client(const std::filesystem::path& data,
                                                const core::GitHub& settings);

// Handles GitHub's deliveries, follows the comparisons that they start, and sends what the outbox
// holds. All its requests are made one after another, on the thread that calls `tend`.
class Bot {
 public:
  // Throws InputError if a secret is missing or unusable.
  Bot(const Context& context, const core::GitHub& settings, std::string public_url);

  // Does what is due. Call it often.
  void tend(const std::stop_token& stop);

 private:
  void watch();
  // Returns whether a letter was due.
  bool work_on(db::Box box);
  void handle(const db::Letter& delivery);
  void send(const db::Letter& update);

  const Context& context_;
  const core::GitHub& settings_;
  std::string public_url_;
  forge::GitHubClient github_;
  std::map<db::PullId, std::string> ended_jobs_;  // as each pull request was last looked at
  db::Time last_sweep_;
};

}  // namespace upgate::server
