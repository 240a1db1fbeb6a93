#include "forge/github/webhook.hpp"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>

#include <nlohmann/json.hpp>

#include "core/versions/spec.hpp"
#include "forge/github/commands.hpp"
#include "forge/github/pull_request.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "util/url.hpp"

namespace upgate::forge {
using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Event, repository, number, comment, commenter,
                                                comment_id, is_by_bot, queue_base, queue_head)

namespace {

// The group's branch is gh-readonly-queue/BASE/pr-NUMBER-COMMIT. Nothing else names its pull
// request.
std::optional<Event> queued(Event event, const json& group) {
  const auto parts =
      util::split(util::split(group.at("head_ref").get<std::string>(), '/').back(), '-');
  event.number = parts.size() == 3 ? util::parse_number<std::int64_t>(parts[1]).value_or(0) : 0;
  event.queue_base = group.at("base_sha");
  event.queue_head = group.at("head_sha");
  if (event.number <= 0 || !core::looks_like_commit(event.queue_base) ||
      !core::looks_like_commit(event.queue_head))
    return std::nullopt;
  return event;
}

std::optional<Event> event_of(const std::string& kind, const json& payload,
                              const std::string& bot_name) {
  const std::string action = payload.at("action");
  Event event{util::lower(payload.at("repository").at("full_name").get<std::string>())};
  if (kind == "pull_request") {
    event.number = payload.at("number");
    const bool has_new_base = action == "edited" && payload.contains("/changes/base"_json_pointer);
    return has_new_base || util::fits_any(action, util::words("opened reopened synchronize closed"))
               ? std::optional(event)
               : std::nullopt;
  }
  if (kind == "merge_group")
    return action == "checks_requested" ? queued(event, payload.at(kind)) : std::nullopt;
  // Edits are ignored, since one user could add a command to another's comment.
  if (action != "created" || !payload.at("issue").contains("pull_request")) return std::nullopt;
  const auto& comment = payload.at("comment");
  event.number = payload.at("issue").at("number");
  event.comment = comment.at("body");
  if (is_own_comment(event.comment) || commands_in(event.comment, bot_name).empty())
    return std::nullopt;
  event.comment_id = comment.at("id");
  event.commenter = comment.at("user").at("login");
  event.is_by_bot = comment.at("user").value("type", "") == "Bot";
  return event;
}

}  // namespace

bool is_signed(std::string_view body, const std::string& signature, const std::string& secret) {
  std::array<unsigned char, 32> digest{};
  if (HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
           reinterpret_cast<const unsigned char*>(body.data()), body.size(), digest.data(),
           nullptr) == nullptr)
    return false;
  const auto expected = fmt::format("sha256={:02x}", fmt::join(digest, ""));
  return signature.size() == expected.size() &&
         CRYPTO_memcmp(signature.data(), expected.data(), expected.size()) == 0;
}

std::optional<Event> event_in(const std::string& kind, const std::string& body,
                              const std::string& bot_name) {
  if (!util::is_listed(kind, "pull_request issue_comment merge_group")) return std::nullopt;
  constexpr std::string_view form = "payload=";
  try {
    return event_of(kind,
                    json::parse(body.starts_with(form) ? util::percent_decoded(util::replace_all(
                                                             body.substr(form.size()), "+", " "))
                                                       : body),
                    bot_name);
  } catch (const json::exception& error) {
    throw util::InputError("the body is no {} event of GitHub's: {}", kind,
                           std::string(error.what()).substr(0, 200));
  }
}

std::string to_json(const Event& event) { return json(event).dump(); }

Event parse_event(std::string_view text) { return json::parse(text).get<Event>(); }

}  // namespace upgate::forge
