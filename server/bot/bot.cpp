#include "server/bot/bot.hpp"

#include <fmt/core.h>

#include "db/comparisons.hpp"
#include "server/bot/pull_sync.hpp"
#include "system/log.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

constexpr auto longest_retry = std::chrono::days(3);

std::chrono::seconds pause_after(int attempts) {
  return std::min<std::chrono::seconds>(1s * (1U << std::min(static_cast<unsigned>(attempts), 9U)),
                                        5min);
}

// The operator can fix a 401 or a 403, so those are retried for days. Other denials get a few
// retries, since GitHub may not know of a new commit yet.
bool should_give_up(const std::exception& error, const db::Message& message) {
  constexpr int most_denials = 9;
  const auto* denial = dynamic_cast<const forge::Denial*>(&error);
  return db::now() - message.created > longest_retry ||
         (denial != nullptr && denial->status != 401 && denial->status != 403 &&
          message.attempts >= most_denials);
}

// The comparisons of the current validation, and its bisections.
std::vector<db::Id> comparisons_of_pull(db::Database& database, const db::PullId& id) {
  const auto pull = db::find_pull(database, id);
  if (!pull || !pull->validation) return {};
  auto ids = parse_validation(pull->validation->details).comparisons;
  const auto state = parse_pull_state(pull->state);
  for (const auto& bisection : state.pursuits) ids.push_back(bisection.search);
  return ids;
}

}  // namespace

Bot::Bot(const Context& context, const core::GitHub& settings)
    : context_(context), settings_(settings), github_(github_client(context.data, settings)) {
  github_.pause_until(db::github_pause(context.database));
}

// Queues a delivery of our own when a pull request's jobs change, so that its head is read before a
// result is shown. Every watched pull request also gets one after a start and every ten minutes,
// since GitHub does not repeat a missed delivery.
void Bot::watch_jobs() {
  auto& database = context_.database;
  if (db::now() - last_sweep_ > 10min) {
    last_sweep_ = db::now();
    comparisons_.clear();
    ended_jobs_.clear();
    db::forget_deliveries(database, db::now() - std::chrono::days(7));
  }
  for (const auto& id : db::watched_pulls(database)) {
    if (!util::fits_any(id.repository, settings_.repositories)) continue;
    if (!comparisons_.contains(id)) comparisons_[id] = comparisons_of_pull(database, id);
    std::string ended = "jobs";
    for (const auto each : comparisons_[id]) {
      const auto comparison = db::find_comparison(database, each).value_or(db::Comparison{});
      for (const auto& job : comparison.jobs) ended += fmt::format(" {} {}", job.id, job.is_open());
    }
    if (ended_jobs_[id] == ended) continue;
    const auto guid = util::random_secret();
    db::put_delivery(database, guid, guid,
                     {.pull = id, .body = forge::to_json(forge::Event{id.repository, id.number})},
                     false);
    ended_jobs_[id] = ended;
  }
}

void Bot::handle(const db::Message& delivery) {
  comparisons_.erase(delivery.pull);
  const auto event = forge::parse_event(delivery.body);
  PullSync sync(context_, github_, delivery);
  sync.validate_if_stale();
  if (!event.queue_head.empty()) sync.enter_queue(event);
  if (!event.comment.empty()) run_commands(event, settings_.name, github_, sync);
  sync.commit();
}

void Bot::send(const db::Message& update) {
  auto& database = context_.database;
  const auto known = db::comment_id_of(database, update.pull);
  auto comment = known;
  try {
    forge::send_update(github_, update.pull.repository, update.pull.number,
                       forge::parse_update(update.body), update.attempts > 0, comment);
  } catch (const forge::Outage&) {
    if (comment != known) db::put_comment_id(database, update.pull, comment);
    throw;
  }
  if (comment != known) db::put_comment_id(database, update.pull, comment);
  db::close_message(database, db::Box::outbox, update.id);
}

bool Bot::process_next(db::Box box) {
  auto& database = context_.database;
  const auto pause = github_.paused_until();
  if (db::now() < pause || (box == db::Box::outbox && !github_.may_write())) return false;
  const auto message = db::take_message(database, box, db::now());
  if (!message) return false;
  try {
    box == db::Box::outbox ? send(*message) : handle(*message);
  } catch (const std::exception& error) {
    const bool gives_up = should_give_up(error, *message);
    system::log(gives_up ? system::Level::error : system::Level::warning,
                fmt::format("{} {}", box == db::Box::outbox ? "update" : "delivery",
                            gives_up ? "dropped" : "put off"),
                {{"repository", message->pull.repository},
                 {"number", message->pull.number},
                 {"error", error.what()}});
    if (gives_up) db::close_message(database, box, message->id);
    // A rate limit delays all messages alike, which keeps their order.
    if (github_.paused_until() == pause)
      db::defer_message(database, box, message->id, db::now() + pause_after(message->attempts));
  }
  if (github_.paused_until() != pause) db::put_github_pause(database, github_.paused_until());
  return true;
}

void Bot::tick(const std::stop_token& stop) {
  for (bool is_busy = true; is_busy && !stop.stop_requested();) {
    watch_jobs();
    is_busy = process_next(db::Box::deliveries);
    is_busy = process_next(db::Box::outbox) || is_busy;
  }
}

}  // namespace upgate::server
