#include "runners/agent/runner.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <iostream>

#include "installs/cache.hpp"
#include "runners/agent/delivery.hpp"
#include "runners/worker/toolchain.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "system/log.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"
#include "util/url.hpp"

namespace upgate::runners {
using system::Clock;
using system::Level;
namespace {

constexpr std::string_view activity_mark = "activity ", percent_mark = "percent ";

// Where a runner keeps its identity and its job. Only one process can hold it.
struct Spool {
  std::string name;
  fs::path folder;
  system::FileLock lock;
};

Spool claim_spool(const RunnerSettings& settings) {
  using Mode = system::FileLock::Mode;
  const auto usual = settings.name.empty() ? system::host_name() : settings.name;
  // Further runners on one machine are numbered, so that the user need not name them.
  for (int number = 1;; ++number) {
    const auto name = number == 1 ? usual : fmt::format("{}-{}", usual, number);
    const auto folder =
        settings.spool.empty()
            ? installs::Cache(installs::Cache::default_root()).root() / "runners" /
                  util::short_digest(name + " " + settings.server.url + " " + settings.job)
            : fs::absolute(settings.spool);
    system::make_private_folder(folder);
    if (!settings.spool.empty() || !settings.name.empty()) {
      return {name, folder, system::FileLock::acquire(folder / "lock", Mode::exclusive, [&] {
                system::log(Level::warning, "waiting for another runner of this name to end");
              })};
    }
    if (auto lock = system::FileLock::try_acquire(folder / "lock", Mode::exclusive))
      return {name, folder, std::move(*lock)};
  }
}

bool can_emulate() {
  try {
    return toolchain_for({.architecture = core::aarch64, .cpu = "max"}).is_emulated();
  } catch (const std::runtime_error&) {
    return false;
  }
}

core::RunnerFacts facts_of(const RunnerSettings& settings, const Spool& spool) {
  const auto id = spool.folder / "id";
  if (!fs::exists(id) || fs::is_empty(id)) system::write_file(id, util::random_secret());
  return {.id = system::read_file(id),
          .name = spool.name,
          .architecture = system::architecture(),
          .cpu = system::cpu_model(),
          .isas = system::cpu_isas(),
          .labels = settings.labels,
          .emulates = can_emulate(),
          .is_sandboxed = !settings.without_sandbox};
}

class Runner {
 public:
  explicit Runner(const RunnerSettings& settings)
      : settings_(settings),
        client_(settings.server),
        spool_(claim_spool(settings)),
        facts_(core::to_json(facts_of(settings, spool_))),
        folder_{spool_.folder / "job"} {}

  void serve() {
    system::log(Level::info, "runner started", {{"name", spool_.name}, {"server", client_.api()}});
    if (folder_.has_ended()) deliver(folder_, client_);
    if (settings_.job.empty()) {
      for (;;) take("/leases");
    }
    take("/leases?job=" + settings_.job);
    if (settings_.spool.empty()) fs::remove_all(spool_.folder);
  }

  // A result that has not been sent stays for the next start.
  void hand_back() {
    if (running_ && !folder_.has_ended())
      release(*running_, {core::Cause::shutdown, "the runner " + spool_.name + " was stopped"});
  }

 private:
  // Hands a job back in a single attempt, without writing to the spool.
  void release(const core::Assignment& assignment, const core::Abandonment& why) {
    const auto body = core::to_json(why);
    auto request = job_request(assignment, "POST", "release", body);
    request.idle_timeout = 3;
    try {
      client_.call(request);
    } catch (const std::runtime_error& error) {
      system::log(Level::warning, "its lease will run out", {{"error", error.what()}});
    }
  }

  void take(const std::string& path) {
    // A node that cannot reach the server must not stay reserved for hours.
    const auto patience =
        settings_.job.empty() ? std::chrono::seconds(std::chrono::years(1)) : 5min;
    const auto answer = client_.call_with_retries(
        {"POST", path, {}, facts_},
        [](auto& failure) { system::log(Level::warning, "no answer", {{"error", failure}}); },
        patience);
    if (answer.empty()) return system::sleep_for(300ms);
    const auto& assignment = running_.emplace(core::parse_assignment(answer));
    system::log(Level::info, "job taken", {{"job", assignment.job}, {"target", assignment.target}});
    try {
      work_on(assignment, answer);
    } catch (const std::system_error& error) {
      // The spool cannot be written, perhaps because its disk is full. Tell the server directly.
      system::log(Level::error, "job handed back",
                  {{"job", assignment.job}, {"error", error.what()}});
      release(assignment, {core::Cause::infrastructure, installs::with_remedy(error)});
      fs::remove_all(folder_.path);
    }
    running_.reset();
    if (folder_.has_ended()) deliver(folder_, client_);
  }

  void work_on(const core::Assignment& assignment, const std::string& as_json) {
    system::reset_folder(folder_.path);
    fs::create_directory(folder_.files());
    system::write_file(folder_.assignment(), as_json);
    try {
      supervise(assignment, config_of(assignment).service);
    } catch (const Rejection& rejection) {
      system::log(Level::warning, "job ended by the server",
                  {{"job", assignment.job}, {"error", rejection.what()}});
      // The cause may be a revoked token, so a finished result is kept for a later delivery.
      if (!folder_.has_ended()) fs::remove_all(folder_.path);
    } catch (const std::exception& error) {
      folder_.give_up({core::Cause::infrastructure, installs::with_remedy(error)});
    }
  }

  [[nodiscard]] system::Invocation job_command() const {
    system::Invocation command{
        .arguments = {"/proc/self/exe", "job", folder_.path},
        .environment = {{"UPGATE_TOKEN", ""},
                        {"UPGATE_CACHE", fs::absolute(installs::Cache::default_root())}}};
    if (settings_.without_sandbox) command.arguments.emplace_back("--no-sandbox");
    command.arguments.push_back("--hide=" + spool_.folder.string());
    for (const auto& folder : settings_.hidden)
      command.arguments.push_back("--hide=" + fs::absolute(folder).string());
    return command;
  }

  void send_heartbeat(const core::Assignment& assignment, const std::string& query) {
    auto request = job_request(assignment, "POST", "heartbeat?" + query, facts_);
    request.idle_timeout = 10;
    try {
      client_.call(request);
    } catch (const system::NoAnswer&) {
      return;  // the job goes on, and a server that comes back gives it a whole lease
    }
  }

  // Returns once the job and all its processes have ended. Throws Rejection if the lease is lost.
  void supervise(const core::Assignment& assignment, const core::Service& service) {
    const auto span = [](util::Seconds time) { return std::chrono::ceil<Clock::duration>(time); };
    const auto period = span(std::min<util::Seconds>(service.lease / 4, 3s));
    const auto end = Clock::now() + span(service.job_timeout);
    auto [channel, out] = system::Channel::open();
    const system::OrphanReaper reaper;
    const system::Child child(job_command(), out,
                              system::Descriptor::append_to(folder_.files() / "job.log"));
    out = {};
    std::string activity;
    std::string percent;
    for (auto next_beat = Clock::now() + period / 4; !channel.closed();) {
      const auto line = channel.read_line(next_beat).value_or("");
      if (line.starts_with(percent_mark)) percent = "&percent=" + line.substr(percent_mark.size());
      if (line.starts_with(activity_mark)) {
        activity = "activity=" + util::percent_encoded(line.substr(activity_mark.size(), 200));
        percent.clear();
      }
      if (Clock::now() < next_beat) continue;
      if (Clock::now() >= end && !folder_.has_ended())
        return folder_.give_up({core::Cause::time_limit,
                                fmt::format("it took over {:g} s, the operator's 'job-timeout'",
                                            service.job_timeout.count())});
      send_heartbeat(assignment, activity + percent);
      next_beat = Clock::now() + period;
    }
    const auto exit = child.wait(Clock::now() + 10s).value_or(system::Exit{.code = -1});
    // Slurm and systemd signal the job's process together with us, so wait for our own signal.
    if (!folder_.has_ended()) system::sleep_for(200ms);
    if (!folder_.has_ended())
      folder_.give_up({core::Cause::infrastructure, "its process ended with " + exit.text()});
  }

  const RunnerSettings& settings_;
  Client client_;
  Spool spool_;
  std::string facts_;
  JobFolder folder_;
  std::optional<core::Assignment> running_;
};

void log_line(const std::string& text) {
  std::cerr << fmt::format("{:%Y-%m-%dT%H:%M:%S}Z {}\n", fmt::gmtime(std::time(nullptr)),
                           util::printable(text));
}

}  // namespace

void require_sandbox_for_jobs() {
  try {
    system::check_sandbox();
  } catch (const std::runtime_error& error) {
    throw util::Error(
        "jobs run code that others chose, and there is no sandbox here: {}\nInstall bubblewrap and "
        "allow unprivileged user namespaces, or accept the risk with --no-sandbox.",
        util::split(error.what(), '\n').front());
  }
}

void serve_jobs(const RunnerSettings& settings) {
  if (!settings.without_sandbox) require_sandbox_for_jobs();
  Runner runner(settings);
  try {
    runner.serve();
  } catch (const system::Interrupted&) {
    system::forget_interrupt();
    runner.hand_back();
    system::log(Level::info, "runner stopped");
  }
}

void JobProgress::begin(const std::string& activity) {
  percent_ = -1;
  log_line(activity);
  std::cout << activity_mark << util::replace_all(activity, "\n", " ") << '\n' << std::flush;
}

void JobProgress::advance(double fraction) {
  const auto percent = static_cast<int>(100 * std::clamp(fraction, 0.0, 1.0));
  if (std::exchange(percent_, percent) != percent)
    std::cout << percent_mark << percent << '\n' << std::flush;
}

void JobProgress::warn(const std::string& message) { log_line("warning: " + message); }

}  // namespace upgate::runners
