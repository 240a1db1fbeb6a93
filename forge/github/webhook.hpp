#pragma once
#include <cstdint>
#include <optional>
#include <string>

namespace upgate::forge {

// Whether X-Hub-Signature-256 is that of the body. It takes the same time wherever they differ.
[[nodiscard]] bool is_signed(std::string_view body, const std::string& signature,
                             const std::string& secret);

// A reason to look at a pull request. Deliveries come late and out of order, so its state is always
// read anew.
struct Event {
  std::string repository;  // in lower case
  std::int64_t number = 0;
  // Of a comment with commands.
  std::string comment, commenter;
  std::int64_t comment_id = 0;
  bool is_by_bot = false;
};

// `kind` is X-GitHub-Event. Empty if it is of no interest. Takes JSON or a form, and throws
// InputError for anything else.
[[nodiscard]] std::optional<Event> event_in(const std::string& kind, const std::string& body,
                                            const std::string& bot_name);

[[nodiscard]] std::string to_json(const Event& event);
[[nodiscard]] Event parse_event(std::string_view text);

}  // namespace upgate::forge
