#pragma once
#include <cstdint>
#include <optional>
#include <string>

// Checks and reads the deliveries of GitHub's webhook.
namespace upgate::forge {

// Whether X-Hub-Signature-256 matches the body. The comparison takes constant time.
[[nodiscard]] bool is_signed(std::string_view body, const std::string& signature,
                             const std::string& secret);

// A reason to look at a pull request. Deliveries come late and out of order, so an event holds none
// of the pull request's state, which is always read from GitHub.
struct Event {
  std::string repository;  // in lower case
  std::int64_t number = 0;
  // Set only for a comment with commands.
  std::string comment, commenter;
  std::int64_t comment_id = 0;
  bool is_by_bot = false;
  // Set only if a merge queue asks for the checks of its own commit.
  std::string queue_base, queue_head;
};

// `kind` is X-GitHub-Event. Empty for an event of no interest. The body is JSON or a form; anything
// else throws InputError.
[[nodiscard]] std::optional<Event> event_in(const std::string& kind, const std::string& body,
                                            const std::string& bot_name);

[[nodiscard]] std::string to_json(const Event& event);
[[nodiscard]] Event parse_event(std::string_view text);

}  // namespace upgate::forge
