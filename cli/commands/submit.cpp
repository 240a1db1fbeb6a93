#include <fmt/core.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands/service.hpp"
#include "cli/config.hpp"
#include "cli/output.hpp"
#include "core/report/json.hpp"
#include "core/versions/spec.hpp"
#include "dashboards/junit.hpp"
#include "dashboards/terminal/report.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/saved.hpp"

namespace upgate::cli {
namespace {
using Json = nlohmann::ordered_json;

// Retries for long enough to outlast a restart of the server. The first request gives up sooner,
// since a server that has never answered is more likely a mistyped URL.
class RetryingClient {
 public:
  explicit RetryingClient(const runners::ServerAddress& server) : client_(server) {}

  std::string text(const system::HttpRequest& request) {
    auto answer = client_.call_with_retries(
        request, [](auto& failure) { std::cerr << util::printable("warning: " + failure + "\n"); },
        patience_);
    patience_ = std::chrono::minutes(15);
    return answer;
  }

  Json json(const system::HttpRequest& request) {
    auto parsed = Json::parse(text(request), nullptr, false);
    if (parsed.is_object()) return parsed;
    throw std::runtime_error("the answer is not upgate's. Check --server.");
  }

  [[nodiscard]] const std::string& api() const { return client_.api(); }

 private:
  runners::Client client_;
  std::chrono::seconds patience_{10};
};

std::string text_at(const Json& json, const char* key) {
  const auto& value = json.at(key);
  return value.is_string() ? util::printable(value) : "";
}

bool is_local_file(const std::string& name) {
  std::error_code absent;
  return name == "-" || (fs::exists(name, absent) && !fs::is_directory(name, absent));
}

// Reads the file locally, so that only its shapes and counts are sent. Returns the upload's id.
std::string upload_file(const std::string& file, const SubmitArguments& arguments,
                        const core::Config& config, const OutputFiles& outputs,
                        RetryingClient& server) {
  auto workload = read_workload(file, config, arguments.dims, outputs);
  if (workload.facts.command)
    throw util::InputError(
        "'{}' is a command, and a server runs only those that its operator declares.", file);
  require_cases(workload);
  workload.facts.is_private = workload.facts.is_private || arguments.is_private;
  auto stem = fs::path(file).stem().string().substr(0, 64);
  if (!util::is_word(stem, "_-.") || !util::is_word(stem.substr(0, 1), "")) stem.clear();
  const auto id = text_at(
      server.json({"POST", "/workloads?name=" + stem, {}, workloads::saved_text(workload)}), "id");
  std::cerr << util::printable(fmt::format("Uploaded {} as the {} workload {}\n", file,
                                           workload.facts.is_private ? "private" : "public", id));
  return id;
}

// Without ?private=true, the server shows an upload only if it is public.
bool is_public_upload(const std::string& id, RetryingClient& server) {
  try {
    return util::is_word(id, "_-.") && !server.text({"GET", "/workloads/" + id}).empty();
  } catch (const runners::Rejection&) {
    return false;
  }
}

// Replaces each file among the workloads by its upload.
void upload_files(SubmitArguments& arguments, const core::Config& config,
                  const OutputFiles& outputs, RetryingClient& server) {
  Json known;
  for (auto& name : arguments.submission.workloads) {
    if (workloads::is_built_in(name) || (!is_local_file(name) && !arguments.is_private)) continue;
    if (known.is_null()) known = server.json({"GET", "/workloads"}).at("workloads");
    const auto declared = std::ranges::find(known, util::lower(name), [](const Json& entry) {
      return util::lower(text_at(entry, "name"));
    });
    if (declared == known.end() && is_local_file(name)) {
      name = upload_file(name, arguments, config, outputs, server);
    } else if (arguments.is_private && (declared != known.end() ? declared->at("private") != true
                                                                : is_public_upload(name, server))) {
      throw util::InputError(
          "the server has '{}' as a public workload, so --private cannot hide it. Give --workload "
          "your own file. To see private workloads in full, use --show-private.",
          name);
    }
  }
}

void wait_for(const std::string& path, RetryingClient& server) {
  std::map<std::string, std::string> shown;
  for (int seconds = 1;; seconds = 5) {
    const auto status = server.json({"GET", fmt::format("{}/status?wait={}", path, seconds)});
    if (!status.at("verdict").is_null()) return;
    for (const auto& job : status.at("jobs")) {
      const auto activity = text_at(job, "activity");
      auto line = activity.empty() ? text_at(job, "state") : activity;
      if (job.at("state") == "queued" && !job.at("cause").is_null())
        line += "; it is tried again, since " + text_at(job, "reason");
      const auto target = text_at(job, "target");
      if (std::exchange(shown[target], line) != line) std::cerr << target << ": " << line << '\n';
    }
  }
}

core::Verdict verdict_in(const Json& comparison) {
  return core::from_name<core::Verdict>(text_at(comparison, "verdict"))
      .value_or(core::Verdict::undecided);
}

}  // namespace

int submit(SubmitArguments arguments) {
  const Output output(arguments.json);
  require_writable(arguments.junit, "--junit");
  const ReviewFiles files(arguments.markdown, arguments.html, arguments.shows_private);
  auto& submission = arguments.submission;
  const auto config = load_config(arguments.config);
  const OutputFiles outputs({{"--json", arguments.json},
                             {"--junit", arguments.junit},
                             {"--markdown", arguments.markdown},
                             {"--html", arguments.html}});
  outputs.protect(config);
  outputs.protect(submission.workloads);
  outputs.protect(Strings{arguments.server.ca_file});
  if (arguments.is_private) refuse_named_cases(submission.cases);
  warn_of_ignored(submission.cases);
  submission.is_timed = !arguments.no_timing;
  if (arguments.budget > 0) submission.budget = util::Seconds(arguments.budget);
  if (arguments.exploring > 0) submission.exploring = util::Seconds(arguments.exploring);
  submission.targets = split_lists(submission.targets);
  for (const auto which : core::both) {
    const bool is_built = core::parse_spec(submission.specs[which]).source == core::Source::git;
    if (submission.acls[which].empty() && is_built) submission.acls[which] = arguments.acl;
  }
  RetryingClient server(arguments.server);
  upload_files(arguments, config, outputs, server);

  // With a key, asking again after a lost answer cannot submit twice.
  const auto key =
      arguments.idempotency_key.empty() ? util::random_secret() : arguments.idempotency_key;
  const auto accepted =
      server.json({"POST", "/comparisons", {{"Idempotency-Key", key}}, core::to_json(submission)});
  const auto path = "/comparisons/" + text_at(accepted, "id");
  const auto& api = server.api();
  std::cerr << "Submitted as " << api << path << "\nIts page is "
            << api.substr(0, api.rfind("/api/v1")) << path << '\n';
  if (!arguments.waits) {
    output.write(text_at(accepted, "id") + "\n", core::json_text(accepted));
    return 0;
  }

  const std::string view = arguments.shows_private ? "?private=true" : "";
  (void)server.text({"GET", path + "/status" + view});  // a missing scope shows before the wait
  wait_for(path, server);
  const auto comparison = server.json({"GET", path + view});
  const auto verdict = verdict_in(comparison);
  const KeptReport kept{core::json_text(comparison)};
  const auto shown = core::parse_review(kept.json).review;
  output.write(shown, kept, arguments.is_full);
  if (arguments.junit) system::write_file(*arguments.junit, dashboards::junit_xml(comparison));
  if (files.are_wanted())
    files.write(
        arguments.shows_private ? core::parse_review(server.text({"GET", path})).review : shown,
        shown);
  const bool has_bad_input = std::ranges::any_of(
      comparison.at("jobs"), [](const Json& job) { return job.at("cause") == "input"; });
  return verdict == core::Verdict::undecided && has_bad_input ? bad_usage : exit_code(verdict);
}

}  // namespace upgate::cli
