#include "server/service.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <thread>

#include "db/files.hpp"
#include "db/tokens.hpp"
#include "server/bot/bot.hpp"
#include "server/jobs/upkeep.hpp"
#include "server/nightly/scheduler.hpp"
#include "system/files.hpp"
#include "system/lock.hpp"
#include "system/log.hpp"
#include "util/error.hpp"

namespace upgate::server {
namespace {

system::FileLock own_data(const fs::path& data) {
  make_data_folder(data);
  auto lock =
      system::FileLock::try_acquire(data / "server.lock", system::FileLock::Mode::exclusive);
  if (lock) return std::move(*lock);
  throw util::InputError(
      "another 'upgate serve' is using {}. Stop it, or give --data another folder.", data.string());
}

// Calls `round` periodically on a new thread. A round that fails is logged, and the next still
// runs.
std::jthread every(util::Seconds period, const char* name,
                   std::function<void(const std::stop_token&)> round) {
  return std::jthread([period, name, round = std::move(round)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any woken;
    while (!stop.stop_requested()) {
      try {
        round(stop);
      } catch (const system::Interrupted&) {
        return;
      } catch (const std::exception& error) {
        system::log(system::Level::error, fmt::format("{} failed", name),
                    {{"error", error.what()}});
      }
      woken.wait_for(lock, stop, period, [] { return false; });
    }
  });
}

}  // namespace

fs::path database_in(const fs::path& data) { return data / "upgate.db"; }

fs::path make_data_folder(const fs::path& data) {
  try {
    system::make_private_folder(data);
  } catch (const std::system_error& error) {
    throw util::InputError("cannot keep the data in {}: {}. Give --data a folder of your own.",
                           data.string(), error.code().message());
  }
  return database_in(data);
}

// The members start in this order and end in reverse, so no thread outlives what it uses.
struct Service::Parts {
  Parts(const std::string& listen, const fs::path& data, ConfigFile config_file)
      : file(std::move(config_file)),
        lock(own_data(data)),
        database(database_in(data)),
        context{file, fs::absolute(data), database, metrics, queue, access},
        http(listen) {}

  ConfigFile file;
  system::FileLock lock;
  db::Database database;
  Metrics metrics{file.config};
  Queue queue{database, file.config, metrics};
  Access access{database};
  Context context;
  HttpServer http;
  std::optional<Bot> bot;
  std::optional<NightlyScheduler> nightlies;
  std::vector<std::jthread> threads;
};

Service::Service(const std::string& listen, const fs::path& data, ConfigFile file)
    : parts_(std::make_unique<Parts>(listen, data, std::move(file))) {
  auto& parts = *parts_;
  const auto& service = parts.file.config.service;
  if (!parts.http.is_on_loopback() && !db::has_tokens(parts.database))
    throw util::InputError(
        "cannot listen on {} without tokens: anyone could run jobs. First run: upgate "
        "token create NAME --scope admin --data {}",
        listen, data.string());
  const auto& github = parts.file.config.github;
  parts.context.public_url = github && !github->public_url.empty() ? github->public_url
                             : !github && !service.url.empty()     ? service.url
                                                                   : url();
  if (github) {
    parts.context.webhook_secret = github_secret(data, webhook_secret);
    parts.bot.emplace(parts.context, *github);
  }
  if (!parts.file.config.nightlies.empty()) parts.nightlies.emplace(parts.context);
  parts.http.start(handlers_of(parts.context));

  if (github && parts.bot) {
    parts.threads.push_back(every(std::min<util::Seconds>(250ms, github->write_pause / 4),
                                  "tending pull requests",
                                  std::bind_front(&Bot::tick, &*parts.bot)));
  }
  if (parts.nightlies) {
    parts.threads.push_back(
        every(std::min<util::Seconds>(15s, service.lease / 4), "tending nightlies",
              [&nightlies = *parts.nightlies](auto&) { nightlies.tick(db::now()); }));
  }
  parts.threads.push_back(every(std::min<util::Seconds>(1s, service.lease / 4), "tending the queue",
                                [&parts](auto&) { parts.queue.tick(); }));
  parts.threads.push_back(
      every(500ms, "filling in the history", [&parts](const std::stop_token& stop) {
        // The pauses keep years of old jobs from blocking other writers.
        while (!stop.stop_requested() && extend_history(parts.database)) system::sleep_for(2ms);
      }));
  parts.threads.push_back(every(1h, "dropping old traces", [&parts, &service](auto&) {
    const auto before = db::now() - std::chrono::days(service.keep_traces_days);
    while (db::drop_traces(parts.database, before) > 0) system::sleep_for(20ms);
  }));
  const auto slurm_url = service.url.empty() ? local_url() : service.url;
  parts.threads.push_back(
      every(std::min<util::Seconds>(5s, service.lease / 4), "following Slurm",
            [&parts, slurm_url](auto&) { tend_slurm(parts.context, slurm_url); }));
}

Service::~Service() = default;

std::string Service::url() const { return parts_->http.url(); }

std::string Service::local_url() const { return parts_->http.local_url(); }

const std::string& Service::local_token() const { return parts_->access.local_token(); }

}  // namespace upgate::server
