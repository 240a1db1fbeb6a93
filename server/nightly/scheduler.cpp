#include "server/nightly/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/verdict/nightly_changes.hpp"
#include "core/report/json.hpp"
#include "db/comparisons.hpp"
#include "db/outbox.hpp"
#include "server/api/json.hpp"
#include "server/bot/pull_state.hpp"
#include "server/secrets.hpp"
#include "system/http.hpp"
#include "system/log.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

constexpr auto webhook_file = "nightly-webhook";

std::int64_t stamp_of(db::Time time) { return time.time_since_epoch().count(); }

std::string read_webhook(const fs::path& data) {
  const auto file = data / webhook_file;
  if (!fs::exists(file)) return {};
  auto url = secret_in(file, "[[nightly]]", "Put the webhook's URL there, or remove the file.");
  const auto host = system::host_of(url);
  if (util::words(url).size() == 1 && !host.empty() &&
      (url.starts_with("https://") || (url.starts_with("http://") && system::is_loopback(host))))
    return url;
  throw util::InputError("{} must hold one https:// URL, and nothing else.", file.string());
}

// Chat servers show "text". Slack takes <...> for a mention or a link, and Mattermost @.
std::string notice_of(const std::string& headline, const Strings& changes, nlohmann::json fields) {
  constexpr std::size_t most_lines = 10, most_changes = 200;
  auto lines = changes;
  if (lines.size() > most_lines) {
    lines.resize(most_lines);
    lines.push_back(fmt::format("and {} more", changes.size() - most_lines));
  }
  lines.insert(lines.begin(), headline);
  const auto plain = util::printable(util::join(lines, "\n"));
  const auto text = util::replace_all(
      plain, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"@", "@\xE2\x80\x8B"}});
  fields["text"] = fields.contains("url") ? text + "\n" + fields.value("url", "") : text;
  fields["changes"] = std::span(changes).first(std::min(changes.size(), most_changes));
  return core::json_line(fields);
}

}  // namespace

NightlyScheduler::NightlyScheduler(const Context& context)
    : context_(context), webhook_(read_webhook(context.data)) {
  const auto& config = context.file.config;
  for (const auto& nightly : config.nightlies) check_nightly(context, nightly);
  if (config.github) github_.emplace(github_client(context.data, *config.github));
}

void NightlyScheduler::start(const core::Nightly& nightly, db::Time now, NightlyState& state) {
  constexpr int most_starts = 4;
  const std::int64_t day =
      std::chrono::floor<std::chrono::days>(now - nightly.at).time_since_epoch().count();
  if (day <= state.day || !state.open.empty() || stamp_of(now) < state.start_not_before) return;
  const auto& settings = context_.file.config.github;
  const bool is_served = settings && util::fits_any(nightly.repository, settings->repositories);
  // The nightly uses the bot's credentials, and so shares the bot's rate limit.
  if (is_served && now < db::github_pause(context_.database)) return;
  const auto add_notice = [&](const std::string& change) {
    state.notices.push_back(notice_of("upgate's nightly of " + nightly.repository, {change},
                                      {{"repository", nightly.repository}}));
  };
  try {
    state.open = start_nightly_comparisons(context_, nightly,
                                           is_served && github_ ? &*github_ : nullptr, day, state);
    if (std::exchange(state.is_stuck, false)) add_notice("it starts again");
  } catch (const std::runtime_error& error) {
    system::log(system::Level::warning, "nightly not started",
                {{"repository", nightly.repository}, {"error", error.what()}});
    state.start_not_before = stamp_of(now + 15min);
    if (++state.failed_starts < most_starts) return;
    if (!std::exchange(state.is_stuck, true))
      add_notice(std::string("it cannot start: ") + error.what());
  }
  state.day = day;
  state.failed_starts = 0;
}

void NightlyScheduler::collect(const core::Nightly& nightly, NightlyState& state) {
  auto& database = context_.database;
  std::erase_if(state.open, [&](const NightlyComparison& started) {
    const auto comparison = db::find_comparison(database, started.comparison);
    if (!comparison || comparison->is_open()) return !comparison;
    if (comparison->state == db::state::cancelled) return true;
    Strings changes;
    if (started.against == "release") {
      const auto last = std::exchange(state.release, started.candidate);
      if (!last.empty() && last != started.candidate) changes.emplace_back("a new release is out");
    }
    for (const auto* job : current_jobs(*comparison)) {
      core::Outcome outcome;
      load_outcome(outcome, *job, database, Extent::overview, false);
      auto& notified = state.told[util::join({started.pin, started.against, job->target}, " ")];
      for (const auto& phrase : analysis::nightly_changes(outcome, notified))
        changes.push_back(fmt::format("on {}, {}", job->target, phrase));
    }
    if (changes.empty()) return true;
    state.notices.push_back(notice_of(
        fmt::format("upgate's nightly of {}: {} from {} to upstream's {}, {}", nightly.repository,
                    comparison->verdict, comparison->baseline, started.against, started.candidate),
        changes,
        {{"repository", nightly.repository},
         {"against", started.against},
         {"baseline", comparison->baseline},
         {"candidate", started.candidate},
         {"verdict", comparison->verdict},
         {"comparison", std::to_string(comparison->id)},
         {"url", fmt::format("{}/comparisons/{}", context_.public_url, comparison->id)}}));
    return true;
  });
}

void NightlyScheduler::notify(db::Time now, NightlyState& state) {
  // These take about a day.
  constexpr int most_posts = 30;
  if (state.notices.empty() || stamp_of(now) < state.post_not_before) return;
  const auto& notice = state.notices.front();
  std::string failure;
  try {
    const int status =
        webhook_.empty()
            ? 200
            : system::HttpClient()
                  .send({"POST", webhook_, {{"Content-Type", "application/json"}}, notice, 15})
                  .status;
    if (status / 100 != 2) failure = fmt::format("it answered {}", status);
  } catch (const std::runtime_error& error) {
    // The URL is the secret.
    failure = util::replace_all(error.what(), webhook_, webhook_file);
  }
  if (failure.empty()) system::log(system::Level::info, "nightly changed", {{"notice", notice}});
  if (!failure.empty()) {
    const bool gives_up = ++state.failed_posts == most_posts;
    system::log(gives_up ? system::Level::error : system::Level::warning,
                gives_up ? "notice dropped" : "notice put off", {{"error", failure}});
    state.post_not_before = stamp_of(
        now + std::min<std::chrono::minutes>(1min * state.failed_posts * state.failed_posts, 1h));
    if (!gives_up) return;
  }
  state.notices.erase(state.notices.begin());
  state.failed_posts = 0;
}

void NightlyScheduler::tick(db::Time now) {
  for (const auto& nightly : context_.file.config.nightlies) {
    auto stored = db::nightly_state(context_.database, nightly.repository);
    auto state = parse_nightly_state(stored);
    const auto keep = [&] {
      const auto text = to_json(state);
      if (std::exchange(stored, text) != text)
        db::put_nightly_state(context_.database, nightly.repository, text);
    };
    collect(nightly, state);
    start(nightly, now, state);
    keep();
    notify(now, state);
    keep();
  }
}

}  // namespace upgate::server
