#pragma once
#include "forge/github/client.hpp"

// What is read of a pull request, and written to it. Everything throws Outage and Denial.
namespace upgate::forge {

struct PullRequest {
  std::string repository;
  std::int64_t number = 0;
  bool is_open = false, is_merged = false, is_from_fork = false;
  std::string title, author, head;
  std::string base, default_branch;
  std::string clone_url;
};

[[nodiscard]] PullRequest read_pull_request(GitHubClient& github, const std::string& repository,
                                            std::int64_t number);
[[nodiscard]] std::string merge_base(GitHubClient& github, const PullRequest& pull,
                                     const std::string& base_commit);
// A comment's author_association is no permission, so this asks.
[[nodiscard]] bool may_push(GitHubClient& github, const PullRequest& pull,
                            const std::string& login);

// One write. Sending it twice has the effect of once.
struct Update {
  enum Kind { status, review, comment, label, unlabel } kind{};
  std::string name;  // the status's context, the label, or what tells a comment from all others
  std::string text;  // a description, or Markdown
  std::string commit, state, link;

  // A later update for the same place makes an earlier one needless.
  [[nodiscard]] std::string key() const;
  bool operator==(const Update&) const = default;
};
void to_json(nlohmann::json& value, const Update& update);
void from_json(const nlohmann::json& value, Update& update);
[[nodiscard]] std::string to_json(const Update& update);
[[nodiscard]] Update parse_update(std::string_view text);

// After an attempt that `may_be_written`, it first looks. `review_comment` is the id of the
// comment that is edited in place, or 0 while that is not known.
void send_update(GitHubClient& github, const std::string& repository, std::int64_t number,
                 const Update& update, bool may_be_written, std::int64_t& review_comment);

// By the mark that ends it, since a token's user may also write comments by hand.
[[nodiscard]] bool is_own_comment(const std::string& body);

}  // namespace upgate::forge
