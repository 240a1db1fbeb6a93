#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/commands/service.hpp"
#include "cli/config.hpp"
#include "dashboards/markdown/documents.hpp"
#include "dashboards/terminal/report.hpp"
#include "runners/agent/job_folder.hpp"
#include "server/service.hpp"
#include "system/child.hpp"
#include "system/log.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/choice.hpp"

namespace upgate::cli {
namespace {

server::ConfigFile read_service_config(const std::optional<std::string>& given) {
  const auto [file, text] = read_config(given);
  if (file.empty()) return {};
  const auto path = fs::absolute(file).lexically_normal().string();
  server::ConfigFile read{path, text, core::parse_config(text, path)};
  workloads::check_names(read.config.workloads);
  return read;
}

Strings checked_labels(const Strings& typed) {
  auto labels = split_lists({util::lower(util::join(typed, " "))});
  for (const auto& label : labels) {
    if (!util::is_word(label, "_-."))
      throw util::InputError("--label '{}' may have only letters, digits, '-', '_' and '.'.",
                             label);
  }
  return labels;
}

system::Invocation local_runner(const ServeArguments& arguments, const fs::path& data,
                                const server::Service& service) {
  system::Invocation command{
      .arguments = {system::own_program(), "runner", "--server", service.local_url(),
                    "--allow-http", "--name=local", "--spool", data / "runner", "--hide", data},
      .environment = {{"UPGATE_TOKEN", service.local_token()}}};
  for (const auto& label : arguments.labels) command.arguments.push_back("--label=" + label);
  if (arguments.without_sandbox) command.arguments.emplace_back("--no-sandbox");
  return command;
}

// Restarts the local runner whenever it ends. On an interrupt, it gets 10 s to hand back its job.
void keep_running(const system::Invocation& command) {
  const system::Descriptor log(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "share the log");
  for (;; system::sleep_for(1s)) {
    const system::Child runner(command, log, log);
    std::optional<system::Exit> exit;
    try {
      // A blocking Child::wait wakes every millisecond, which would disturb a timing pass.
      while (!(exit = runner.wait(system::Clock::now()))) system::sleep_for(100ms);
    } catch (const system::Interrupted&) {
      system::forget_interrupt();
      runner.terminate();
      (void)runner.wait(system::Clock::now() + 10s);
      throw;
    }
    system::log(system::Level::error, "the local runner ended", {{"exit", exit->text()}});
  }
}

}  // namespace

int serve(const ServeArguments& arguments) {
  (void)checked_labels(arguments.labels);
  auto config = read_service_config(arguments.config);
  if (!arguments.without_runner && !arguments.without_sandbox) runners::require_sandbox_for_jobs();
  // Without this, each thread would keep the memory of the largest report that it ever held.
  mallopt(M_MMAP_THRESHOLD, 256 << 10);
  // A handler, unlike SIG_IGN, does not pass to child processes.
  (void)std::signal(SIGPIPE, [](int) {});
  const auto data = data_folder(arguments.data);
  try {
    const server::Service service(arguments.listen, data, std::move(config));
    std::cout << "Listening on " << service.url() << '\n' << std::flush;
    system::log(system::Level::info, "server started", {{"url", service.url()}, {"data", data}});
    if (!arguments.without_runner) keep_running(local_runner(arguments, data, service));
    for (;;) system::sleep_for(100ms);
  } catch (const system::Interrupted&) {
    system::log(system::Level::info, "server stopped");
  }
  return 0;
}

int run_runner(runners::RunnerSettings settings) {
  settings.labels = checked_labels(settings.labels);
  runners::serve_jobs(settings);
  return 0;
}

int run_job(const runners::RunnerSettings& settings) {
  runners::JobProgress progress;
  const auto plain = [](const auto& result) { return dashboards::terminal_text(result, false); };
  runners::run_job({settings.spool},
                   settings.without_sandbox ? std::nullopt : std::optional(settings.hidden),
                   progress, {plain, plain, plain, [](const core::Bisection& found) {
                                return dashboards::bug_files(found);
                              }});
  return 0;
}

}  // namespace upgate::cli
