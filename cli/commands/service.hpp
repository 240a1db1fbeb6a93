#pragma once
#include <optional>

#include "core/protocol/job.hpp"
#include "runners/agent/runner.hpp"
#include "util/aliases.hpp"

// The commands of the service and its clients. Each returns its exit code.
namespace upgate::cli {

struct ServeArguments {
  std::string listen = "127.0.0.1:8750";
  std::string data;  // empty: the default of data_folder
  std::optional<std::string> config;
  Strings labels;  // of the local runner
  bool without_runner = false, without_sandbox = false;
};

struct SubmitArguments {
  runners::ServerAddress server;
  core::Submission submission;
  Strings dims;
  std::string acl, idempotency_key;
  double exploring = 0, budget = 0;  // seconds; 0: the server's choice
  bool waits = false, no_timing = false, is_full = false;
  bool is_private = false;     // mark every upload as private
  bool shows_private = false;  // show private workloads in every output but the Markdown
  std::optional<std::string> config, json, junit, markdown, html;
};

struct DataArguments {
  std::string data, name;
  Strings scopes;
};

// The given folder, else $XDG_DATA_HOME/upgate, else ~/.local/share/upgate.
[[nodiscard]] fs::path data_folder(const std::string& given);

int serve(const ServeArguments& arguments);
int run_runner(runners::RunnerSettings settings);
// The process that a runner starts for each job. `settings.spool` is the job's folder.
int run_job(const runners::RunnerSettings& settings);
int submit(SubmitArguments arguments);

int create_token(const DataArguments& arguments);
int list_tokens(const DataArguments& arguments);
int revoke_token(const DataArguments& arguments);
// Copies the database to the file `arguments.name`.
int back_up(const DataArguments& arguments);

}  // namespace upgate::cli
