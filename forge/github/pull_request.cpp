#include "forge/github/pull_request.hpp"

#include <fmt/core.h>

#include "core/report/json.hpp"
#include "util/text.hpp"
#include "util/url.hpp"

namespace upgate::forge {
using nlohmann::json;
namespace {

constexpr std::string_view mark_start = "<!-- upgate ";

// A deleted user or fork is null.
std::string text_at(const json& value, const char* pointer) {
  const json::json_pointer at(pointer);
  return value.contains(at) && value[at].is_string() ? value[at].get<std::string>() : "";
}

// GitHub refuses four-byte characters in a status's description.
std::string description_of(std::string text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (static_cast<unsigned char>(text[at]) >= 0xF0U) text.replace(at, 4, "?");
  }
  return text;
}

// Empty if GitHub answers 404.
std::optional<json> call_if_found(GitHubClient& github, const std::string& repository,
                                  const char* method, const std::string& path,
                                  const std::string& body = {}) {
  try {
    return std::make_optional(github.call(repository, method, path, body));
  } catch (const Denial& denial) {
    if (denial.status != 404) throw;
    return std::nullopt;
  }
}

struct Sender {
  GitHubClient& github;
  const std::string& repository;
  std::string issue;
  const Update& update;
  std::string mark = fmt::format("{}{} -->", mark_start, update.name);
  std::string comment = core::json_line({{"body", update.text + "\n" + mark}});

  void status(bool may_be_written) {
    json body{{"state", update.state},
              {"context", update.name},
              {"description", description_of(update.text)}};
    if (!update.link.empty()) body["target_url"] = update.link;
    if (may_be_written) {
      // The newest comes first.
      auto latest =
          github.find(repository, "/commits/" + update.commit + "/statuses",
                      [&](const json& each) { return each.at("context") == update.name; });
      if (std::ranges::all_of(util::words("state description target_url"),
                              [&](auto& key) { return latest[key] == body.value(key, json()); }))
        return;
    }
    github.call(repository, "POST", "/statuses/" + update.commit, core::json_line(body));
  }

  // Returns 0 if there is no such comment. Anyone can copy a mark, so the author is checked too.
  std::int64_t find_comment() {
    const auto& login = github.login();
    const auto found = github.find(repository, issue + "/comments", [&](const json& each) {
      return text_at(each, "/user/login") == login &&
             util::trim(text_at(each, "/body")).ends_with(mark);
    });
    return found.is_null() ? 0 : found.at("id").get<std::int64_t>();
  }

  std::int64_t post_comment() {
    return github.call(repository, "POST", issue + "/comments", comment).at("id");
  }

  void review(std::int64_t& id) {
    if (id == 0) id = find_comment();
    if (id == 0) {
      id = post_comment();
    } else if (!call_if_found(github, repository, "PATCH", fmt::format("/issues/comments/{}", id),
                              comment)) {
      id = 0;
      // The new comment waits for the next attempt, since writes must be spaced out.
      throw Outage("the comment was deleted, and will be written anew");
    }
  }
};

}  // namespace

PullRequest read_pull_request(GitHubClient& github, const std::string& repository,
                              std::int64_t number) {
  const auto pull = github.call(repository, "GET", fmt::format("/pulls/{}", number));
  return {.repository = repository,
          .number = number,
          .is_open = pull.at("state") == "open",
          .is_merged = pull.at("merged"),
          .is_from_fork =
              text_at(pull, "/head/repo/full_name") != text_at(pull, "/base/repo/full_name"),
          .title = text_at(pull, "/title"),
          .author = text_at(pull, "/user/login"),
          .head = pull.at("head").at("sha"),
          .base = pull.at("base").at("ref"),
          .default_branch = text_at(pull, "/base/repo/default_branch"),
          .clone_url = text_at(pull, "/base/repo/clone_url")};
}

std::string merge_base(GitHubClient& github, const PullRequest& pull,
                       const std::string& base_commit) {
  return github
      .call(pull.repository, "GET",
            fmt::format("/compare/{}...{}?per_page=1", base_commit, pull.head))
      .at("merge_base_commit")
      .at("sha");
}

bool may_push(GitHubClient& github, const PullRequest& pull, const std::string& login) {
  const auto path = "/collaborators/" + util::percent_encoded(login) + "/permission";
  const auto answer = call_if_found(github, pull.repository, "GET", path);
  // The role "maintain" reads "write" here, and "triage" reads "read".
  return answer && (answer->at("permission") == "admin" || answer->at("permission") == "write");
}

std::string Update::key() const {
  if (kind == status) return fmt::format("status {} {}", commit, name);
  return (kind == label || kind == unlabel ? "label " : "comment ") + name;
}

std::string to_json(const Update& update) { return core::json_line(update); }

Update parse_update(std::string_view text) { return json::parse(text).get<Update>(); }

void send_update(GitHubClient& github, const std::string& repository, std::int64_t number,
                 const Update& update, bool may_be_written, std::int64_t& review_comment) {
  Sender sender{github, repository, fmt::format("/issues/{}", number), update};
  switch (update.kind) {
    case Update::status:
      return sender.status(may_be_written);
    case Update::review:
      return sender.review(review_comment);
    case Update::comment:
      if (!may_be_written || sender.find_comment() == 0) sender.post_comment();
      return;
    case Update::label:
      github.call(repository, "POST", sender.issue + "/labels",
                  core::json_line({{"labels", json::array({update.name})}}));
      return;
    case Update::unlabel:
      call_if_found(github, repository, "DELETE",
                    sender.issue + "/labels/" + util::percent_encoded(update.name));
  }
}

bool is_own_comment(const std::string& body) {
  const auto text = util::trim(body);
  return text.substr(text.rfind('\n') + 1).starts_with(mark_start);
}

}  // namespace upgate::forge
