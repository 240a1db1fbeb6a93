// The flags of the service's commands.
#include "cli/commands/service.hpp"
#include "cli/flags/common.hpp"

namespace upgate::cli {
namespace {

void add_data(CLI::App& app, std::string& data) {
  add_value(app, "--data", "DIR", data, "The service's folder; default: ~/.local/share/upgate");
}

void add_server(CLI::App& app, runners::ServerAddress& server) {
  add_value(app, "--server", "URL", server.url, "The token comes from $UPGATE_TOKEN")->required();
  add_value(app, "--ca-file", "FILE", server.ca_file, "The authority of the server's certificate");
  app.add_flag("--allow-http", server.allows_http, "Allow plain HTTP beyond loopback");
}

void add_serve(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<ServeArguments>(
      upgate, "serve", "Run the service: a REST API, its database and one runner", serve, chosen);
  add_value(app, "--listen", "HOST:PORT", arguments.listen,
            "Beyond loopback, tokens must have been made")
      ->capture_default_str();
  add_data(app, arguments.data);
  add_value(app, "--config", "FILE", arguments.config,
            "Targets, workloads and allow-lists; default: upgate.toml, if it is here");
  auto* alone = app.add_flag("--no-runner", arguments.without_runner, "Start no local runner");
  add_repeated(app, "--label", "NAME", arguments.labels, "Of the local runner; repeatable")
      ->excludes(alone);
  app.add_flag("--no-sandbox", arguments.without_sandbox, "Let it run libraries unconfined")
      ->excludes(alone);
}

void add_confinement(CLI::App& app, runners::RunnerSettings& settings) {
  app.add_flag("--no-sandbox", settings.without_sandbox, "Run libraries and commands unconfined");
  add_value(app, "--hide", "DIR", settings.hidden, "Keep a folder out of the sandbox; repeatable");
}

void add_runner(CLI::App& upgate, Chosen& chosen) {
  auto [app, settings] = add_command<runners::RunnerSettings>(
      upgate, "runner", "Run a service's jobs on this machine", run_runner, chosen);
  add_server(app, settings.server);
  add_value(app, "--job", "ID", settings.job, "Take this job and end, as under Slurm")
      ->check(between(std::int64_t{1}, std::numeric_limits<std::int64_t>::max()));
  add_value(app, "--name", "NAME", settings.name, "Default: the machine's");
  add_repeated(app, "--label", "NAME", settings.labels,
               "What targets and workloads may ask for; repeatable");
  add_value(app, "--spool", "DIR", settings.spool, "Where a report waits; default: in the cache");
  add_confinement(app, settings);

  auto [job, own] =
      add_command<runners::RunnerSettings>(upgate, "job", "A runner's own", run_job, chosen);
  job.group("")->add_option("FOLDER", own.spool)->required();
  add_confinement(job, own);
}

void add_submit(CLI::App& upgate, Chosen& chosen) {
  auto [app, arguments] = add_command<SubmitArguments>(
      upgate, "submit", "Have a service compare two versions", submit, chosen);
  auto& submission = arguments.submission;
  for (const auto which : core::both)
    add_value(app, util::upper(name_of(which)), "SPEC", submission.specs[which], "")->required();
  add_server(app, arguments.server);
  auto* waits =
      app.add_flag("--wait", arguments.waits, "Print the report, and exit as compare does");
  add_repeated(app, "--target", "NAME", submission.targets, "One job for each; repeatable");
  add_repeated(app, "--workload", "NAME|FILE", submission.workloads,
               "Built in, the operator's, or a file to upload; repeatable");
  add_repeated(app, "--case", "LINE", submission.cases, "A benchdnn line; repeatable");
  add_repeated(app, "--dim", "NAME=N", arguments.dims, "For an ONNX model; repeatable");
  add_value(app, "--config", "FILE", arguments.config,
            "Says which files are private; default: upgate.toml, if it is here");
  add_value(app, "--threads", "N", submission.threads,
            "Default: one for each of the runner's cores")
      ->check(between(1, most_threads));
  add_value(app, "--isa", "NAME", submission.isa, "Cap x86's instruction set");
  add_value(app, "--budget", "SECONDS", arguments.budget, "The longest that a timing pass may take")
      ->check(between(0.1, day));
  add_exploring(app, submission.seed, arguments.exploring);
  app.add_flag("--no-timing", arguments.no_timing, "Only check and trace each case");
  add_repeated(app, "--cmake-option", "NAME=VALUE", submission.cmake_options,
               "For git: builds; repeatable");
  add_value(app, "--acl", "REF", arguments.acl, "The Arm Compute Library for both");
  for (const auto which : core::both)
    add_value(app, fmt::format("--{}-acl", name_of(which)), "REF", submission.acls[which], "");
  add_value(app, "--idempotency-key", "TEXT", arguments.idempotency_key,
            "The same key again gives the same comparison");
  add_json(app, arguments.json);
  add_value(app, "--junit", "FILE", arguments.junit, "Also write JUnit XML")->needs(waits);
  add_full(app, arguments.is_full)->needs(waits);
  add_markdown(app, arguments.markdown)->needs(waits);
  add_html(app, arguments.html)->needs(waits);
  add_value(app, "--nightly", "OWNER/NAME", submission.nightly,
            "Count it as a nightly run of this repository");
  app.add_flag("--private", arguments.is_private, "Upload the files as private workloads");
  app.add_flag("--show-private", arguments.shows_private,
               "Show private workloads in full, in all but the comment")
      ->needs(waits);
  app.footer("Without --wait, it prints the comparison's id.");
}

void add_token(CLI::App& upgate, Chosen& chosen) {
  auto& token = *upgate.add_subcommand("token", "Make, list or revoke the API's tokens")
                     ->require_subcommand(1);
  const auto add = [&](const char* name, const char* help, auto run, bool is_named) {
    const auto added = add_command<DataArguments>(token, name, help, run, chosen);
    if (is_named) added.first.add_option("NAME", added.second.name, "Such as ci")->required();
    add_data(added.first, added.second.data);
    return added;
  };
  auto [create, arguments] = add("create", "Make one, and print it", create_token, true);
  add_repeated(create, "--scope", "NAME", arguments.scopes,
               "read, submit, runner, private or admin; repeatable");
  add("list", "List them, without their secrets", list_tokens, false);
  add("revoke", "End one at once", revoke_token, true);
}

}  // namespace

void add_service_commands(CLI::App& upgate, Chosen& chosen) {
  add_serve(upgate, chosen);
  add_submit(upgate, chosen);
  add_runner(upgate, chosen);
  add_token(upgate, chosen);
  auto [app, arguments] = add_command<DataArguments>(
      upgate, "backup", "Copy a service's database, while it runs", back_up, chosen);
  app.add_option("FILE", arguments.name)->required();
  add_data(app, arguments.data);
}

}  // namespace upgate::cli
