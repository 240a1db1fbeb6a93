// GitHub's webhook, and the report that a pull request links to.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "dashboards/terminal/report.hpp"
#include "db/files.hpp"
#include "forge/github/webhook.hpp"
#include "server/bot/pull_state.hpp"
#include "server/http/router.hpp"
#include "util/digest.hpp"
#include "util/gzip.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

// Only stores the delivery, since GitHub waits no more than 10 s.
Response take_delivery(const Call& call) {
  const auto& request = call.request;
  const auto& github = call.context.file.config.github;
  if (!github) throw HttpError(404, "this server has no [github] table in its upgate.toml.");
  if (!forge::is_signed(request.body, request.header("x-hub-signature-256"),
                        call.context.webhook_secret))
    throw HttpError(
        403, "the signature is missing or wrong. Give GitHub the text of github/webhook-secret.")
        .about("X-Hub-Signature-256");
  const auto guid = request.header("x-github-delivery");
  if (guid.empty()) throw HttpError(400, "the delivery has no id.").about("X-GitHub-Delivery");
  const auto event = forge::event_in(request.header("x-github-event"), request.body, github->name);
  if (!event) return json_response({{"status", "ignored"}});
  if (!util::fits_any(event->repository, github->repositories))
    return json_response({{"status", "unknown repository"}});
  // The id is not signed, so a replay may come with another.
  const bool is_new =
      db::put_delivery(call.context.database, guid, util::sha256(request.body),
                       {.pull = {event->repository, event->number}, .body = forge::to_json(*event)},
                       !event->comment.empty());
  return json_response({{"status", is_new ? "accepted" : "duplicate"}}, is_new ? 202 : 200);
}

// Whoever can read the pull request has the key, and needs no token.
Response show_full_report(const Call& call) {
  auto& database = call.context.database;
  const auto [stored, pull] = validation_at(database, call.parts[0]);
  const auto review = review_of(database, parse_validation(stored.details),
                                pull.waivers_for(stored), Extent::whole);
  const auto text = dashboards::terminal_text(review, {.is_full = true});
  return {
      200,
      fmt::format("{}#{} at {}\n{}", stored.pull.repository, stored.pull.number, stored.head, text),
      "text/plain; charset=utf-8",
      {{"X-Robots-Tag", "noindex"}}};
}

}  // namespace

std::vector<Route> github_routes() {
  constexpr std::size_t largest_delivery = 25U << 20U;
  return {{"POST", "/webhooks/github", Scope::none, take_delivery, {}, largest_delivery},
          {"GET", "/reports/{key}", Scope::none, show_full_report, {}, 0, Lane::imports}};
}

}  // namespace upgate::server
