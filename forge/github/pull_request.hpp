#pragma once
#include <nlohmann/json.hpp>

#include "forge/github/client.hpp"

// Reads and writes a pull request on GitHub. Everything here throws Outage and Denial.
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
// Asks GitHub, since a comment's author_association says nothing about permissions.
[[nodiscard]] bool may_push(GitHubClient& github, const PullRequest& pull,
                            const std::string& login);

// One write to a pull request. Sending it twice has the same effect as sending it once.
struct Update {
  static constexpr std::size_t longest_description = 140;

  enum Kind { status, review, comment, label, unlabel } kind{};
  std::string name;  // a status's context, a label, or a comment's unique mark
  std::string text;  // a description, or Markdown
  std::string commit, state, link;

  // A later update with the same key replaces an earlier one.
  [[nodiscard]] std::string key() const;
  bool operator==(const Update&) const = default;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Update, kind, name, text, commit, state, link)
[[nodiscard]] std::string to_json(const Update& update);
[[nodiscard]] Update parse_update(std::string_view text);

// If an earlier attempt `may_be_written`, it checks first. `review_comment` is the id of the
// comment that is edited in place, or 0 while that is not known.
void send_update(GitHubClient& github, const std::string& repository, std::int64_t number,
                 const Update& update, bool may_be_written, std::int64_t& review_comment);

// Goes by the mark at the comment's end, since a token's user may also write comments by hand.
[[nodiscard]] bool is_own_comment(const std::string& body);

}  // namespace upgate::forge
