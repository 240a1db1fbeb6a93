#pragma once
#include <chrono>
#include <deque>
#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "core/config/upgrades.hpp"
#include "forge/pins/clone.hpp"
#include "system/http.hpp"

// A client of GitHub's REST API that keeps to its rate limits.
namespace upgate::forge {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

// GitHub cannot answer now. A write may have taken effect all the same.
struct Outage : util::Error {
  using Error::Error;
};

// GitHub refuses the request.
struct Denial : system::StatusError {
  using StatusError::StatusError;
};

// The time from which the reply allows the next request, by GitHub's documented rules; empty if it
// sets no limit. `limit_count` is the number of consecutive limits before this reply.
[[nodiscard]] std::optional<Time> limit_in(const system::HttpReply& reply, Time now,
                                           int limit_count);

// Acts as an App or with a token. It never sleeps: during a rate limit, it throws Outage without
// sending. For one thread. Calls throw Outage and Denial.
class GitHubClient {
 public:
  // `credential` gives the App's private key, or the token, and is called again after a 401. Throws
  // InputError for a key that cannot sign, and for a URL that would expose the credential.
  GitHubClient(core::GitHub settings, std::function<std::string()> credential,
               std::function<Time()> now);

  // The path starts below /repos/OWNER/NAME.
  nlohmann::json call(const std::string& repository, const std::string& method,
                      const std::string& path, const std::string& body = {});
  // The first item of a paged list that `is_wanted`; null if there is none.
  [[nodiscard]] nlohmann::json find(const std::string& repository, const std::string& path,
                                    const std::function<bool(const nlohmann::json&)>& is_wanted);

  // The user name that the bot's comments appear under.
  [[nodiscard]] const std::string& login();
  // Lets git read the repositories on the host of `clone_url`, and sends the token nowhere else.
  [[nodiscard]] GitSettings git_settings(const std::string& repository,
                                         const std::string& clone_url);

  [[nodiscard]] Time paused_until() const { return paused_until_; }
  void pause_until(Time time) { paused_until_ = time; }
  [[nodiscard]] bool may_write() const;

 private:
  struct InstallationToken {
    std::string token;
    Time good_until;
  };

  system::HttpReply send(system::HttpRequest request, const std::string& token);
  system::HttpReply send_for(const std::string& repository, const system::HttpRequest& request);
  [[nodiscard]] std::string app_token() const;
  std::string token_for(const std::string& repository);
  [[nodiscard]] std::string own_url(const std::string& url) const;

  core::GitHub settings_;
  std::function<std::string()> credential_;
  std::function<Time()> now_;
  system::HttpClient http_;
  std::map<std::string, InstallationToken> tokens_;  // by repository
  std::string login_;
  Time paused_until_;
  int limit_count_ = 0;
  std::deque<Time> writes_;  // the times of the latest writes, oldest first
};

[[nodiscard]] std::string clone_url_of(GitHubClient& github, const std::string& repository);

}  // namespace upgate::forge
