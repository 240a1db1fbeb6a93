#include "server/metrics.hpp"

#include <fmt/core.h>
#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>

#include "core/report/report.hpp"
#include "db/outbox.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::server {
namespace {
using prometheus::Counter;
using prometheus::Family;
using prometheus::Gauge;
using prometheus::Histogram;

const Histogram::BucketBoundaries job_buckets{1, 5, 15, 60, 180, 600, 1800, 3600, 10800, 21600};
const Histogram::BucketBoundaries request_buckets{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60};

Family<Gauge>& gauges(prometheus::Registry& registry, const char* name, const char* help) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
}

void add_queue(prometheus::Registry& registry, const std::vector<db::Job>& open,
               const Strings& targets) {
  auto& jobs = gauges(registry, "upgate_jobs", "Jobs that are queued or running.");
  auto& oldest =
      gauges(registry, "upgate_oldest_queued_job_seconds", "How long the oldest has waited.")
          .Add({});
  for (const auto& target : targets) {
    for (const auto* state : {db::state::queued, db::state::running})
      jobs.Add({{"target", target}, {"state", state}});
  }
  for (const auto& job : open) {
    jobs.Add({{"target", job.target}, {"state", job.state}}).Increment();
    // A background job is meant to wait.
    if (job.state == db::state::queued && !job.is_background)
      oldest.Set(std::max(oldest.Value(), util::Seconds(db::now() - job.queued).count()));
  }
}

void add_runners(prometheus::Registry& registry, const std::vector<db::Job>& open,
                 const std::vector<SeenRunner>& runners) {
  auto& family = gauges(registry, "upgate_runners", "Runners that called within a lease's time.");
  for (const auto* architecture : {core::x86_64, core::aarch64}) {
    auto& idle = family.Add({{"architecture", architecture}, {"state", "idle"}});
    auto& busy = family.Add({{"architecture", architecture}, {"state", "busy"}});
    for (const auto& runner : runners) {
      if (runner.facts.architecture != architecture) continue;
      (job_on(runner, open) != nullptr ? busy : idle).Increment();
    }
  }
}

void add_backlogs(prometheus::Registry& registry, db::Database& database) {
  auto& counts =
      gauges(registry, "upgate_github_waiting", "Deliveries to handle, and updates to send.");
  auto& ages =
      gauges(registry, "upgate_github_oldest_waiting_seconds", "How long the oldest has waited.");
  for (const auto& [box, name] :
       {std::pair{db::Box::deliveries, "deliveries"}, {db::Box::outbox, "outbox"}}) {
    const auto [count, oldest] = db::backlog_of(database, box);
    counts.Add({{"box", name}}).Set(static_cast<double>(count));
    ages.Add({{"box", name}}).Set(count == 0 ? 0 : util::Seconds(db::now() - oldest).count());
  }
}

}  // namespace

struct Metrics::Families {
  Family<Counter>& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  Family<Histogram>& histograms(const char* name, const char* help) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
  }

  prometheus::Registry registry;
  Family<Counter>& verdicts = counters("upgate_verdicts_total", "Comparisons that ended.");
  Family<Counter>& attempts =
      counters("upgate_job_attempts_total", "Attempts that ended, by their verdict or cause.");
  Family<Histogram>& waits =
      histograms("upgate_job_wait_seconds", "From entering the queue to a lease.");
  Family<Histogram>& durations =
      histograms("upgate_job_duration_seconds", "From the lease to the report.");
  Family<Histogram>& requests =
      histograms("upgate_http_request_duration_seconds", "From the first byte to the answer.");
};

Metrics::Metrics(const core::Config& config)
    : config_(config), families_(std::make_unique<Families>()) {
  // A series that begins at 1 hides its first event from increase().
  constexpr auto verdicts = names_of(core::Verdict{});
  for (const auto* verdict : verdicts) families_->verdicts.Add({{"verdict", verdict}});
  for (const auto& target : core::target_names(config.targets)) {
    families_->waits.Add({{"target", target}}, job_buckets);
    families_->durations.Add({{"target", target}}, job_buckets);
    for (const auto* verdict : verdicts)
      families_->attempts.Add({{"target", target}, {"outcome", verdict}});
    for (const auto* cause : core::cause_names)
      families_->attempts.Add({{"target", target}, {"outcome", cause}});
  }
  families_->requests.Add({{"route", "none"}, {"code", "5xx"}}, request_buckets);
}

Metrics::~Metrics() = default;

void Metrics::count(const db::JobChange& changed, db::Time now) {
  const auto& [before, after, verdict] = changed;
  const prometheus::Labels target{{"target", after.target}};
  const auto since = [&](db::Time start) { return util::Seconds(now - start).count(); };
  if (after.state == db::state::running) {
    if (after.lease != before.lease && !after.is_background)
      families_->waits.Add(target, job_buckets).Observe(since(after.queued));
    return;
  }
  const bool is_done = after.state == db::state::done;
  if (is_done && !after.is_search)
    families_->durations.Add(target, job_buckets).Observe(since(after.started));
  families_->attempts
      .Add({{"target", after.target}, {"outcome", is_done ? after.verdict : after.cause}})
      .Increment();
  if (!verdict.empty()) count_verdict(verdict);
}

void Metrics::count_verdict(const std::string& verdict) {
  families_->verdicts.Add({{"verdict", verdict}}).Increment();
}

void Metrics::count_request(const std::string& route, int status, util::Seconds took) {
  families_->requests
      .Add({{"route", route.empty() ? "none" : route}, {"code", fmt::format("{}xx", status / 100)}},
           request_buckets)
      .Observe(took.count());
}

bool Metrics::shows(const std::string& workload) const {
  if (workloads::is_built_in(workload)) return util::split(workload, ':').size() <= 2;
  return std::ranges::any_of(config_.workloads, [&](const core::Declaration& entry) {
    return entry.name == workload && !entry.is_private;
  });
}

std::string Metrics::text(db::Database& database, const std::vector<SeenRunner>& runners) const {
  prometheus::Registry present;
  const auto open = db::open_jobs(database);
  const auto targets = core::target_names(config_.targets);
  add_queue(present, open, targets);
  add_runners(present, open, runners);
  if (config_.github) add_backlogs(present, database);
  auto& speedups = gauges(present, "upgate_latest_speedup_ratio",
                          "Baseline time over candidate time, in the last report that has it.");
  for (const auto& [target, workload, speedup] : db::latest_speedups(database)) {
    if (shows(workload) && util::has(targets, target))
      speedups.Add({{"target", target}, {"workload", workload}}).Set(speedup);
  }
  auto all = families_->registry.Collect();
  util::append(all, present.Collect());
  return prometheus::TextSerializer().Serialize(all);
}

}  // namespace upgate::server
