#include "server/pages/reproducers.hpp"

#include "db/tokens.hpp"
#include "util/text.hpp"
#include "util/url.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/saved.hpp"

namespace upgate::server {
namespace {

std::string workload_flag(const std::string& name) {
  return " " + util::shell_line(Strings{"--workload", name});
}

bool needs_token(const Call& call, const std::string& path, bool is_private) {
  const bool is_open =
      path.starts_with("reports/") ||
      (call.context.file.config.service.has_public_pages && !path.starts_with("api/"));
  return db::has_tokens(call.context.database) && (is_private || !is_open);
}

}  // namespace

std::string with_download(const Call& call, const std::string& reproducer,
                          const std::string& workload, const std::string& path, bool is_private) {
  // A name may be the start of another.
  const auto flag = workload_flag(workload) + " ";
  if (!util::contains(reproducer + " ", flag)) return reproducer;
  const auto url = own_url(call) + "/" + path + (is_private ? "?private=true" : "");
  const auto* token =
      needs_token(call, path, is_private) ? R"(-H "Authorization: Bearer $UPGATE_TOKEN" )" : "";
  return std::string("curl -fsS ") + token + util::shell_line(Strings{url}) + " | " +
         util::trim(util::replace_all(reproducer + " ", flag,
                                      is_private ? " --private --workload - " : " --workload - "));
}

void add_downloads(const Call& call, const dashboards::Links& links, core::Report& report) {
  for (const auto& workload : report.without_suites()) {
    if (workloads::is_built_in(workload.name)) continue;
    const auto flag = workload_flag(workload.name);
    const auto path = links.base + "/workloads/" + util::percent_encoded(workload.name);
    for (auto& finding : report.findings) {
      auto& line = finding.reproducer;
      if (!workload.uses.empty()) {
        // The saved file has the sizes that these flags gave.
        const auto flags = " " + util::shell_line(workload.facts.flags);
        if (line.ends_with(flag + flags)) line.resize(line.size() - flags.size());
        line = with_download(call, line, workload.name, path, workload.facts.is_private);
      } else if (line.ends_with(flag) && !util::contains(line, " --repo ")) {
        if (workload.is_hidden()) line = with_download(call, line, workload.name, path, true);
        finding.summary += workload.is_hidden()
                               ? "\nIts command works only if you may see private workloads."
                               : "\nIts command needs this workload in your upgate.toml. Ask the "
                                 "server's operator for it.";
      }
    }
  }
}

std::string workload_file(const Call& call, const core::Review& review, const std::string& name) {
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    const auto* shown = util::find(report.workloads, name, &core::WorkloadResult::name);
    if (shown == nullptr || shown->uses.empty() || shown->is_suite) continue;
    if (const auto upload = db::find_upload(call.context.database, name);
        upload && upload->is_private == shown->facts.is_private)
      return upload->saved;
    core::Workload workload{.name = name, .id = name, .facts = shown->facts};
    for (const auto& use : shown->uses) {
      workload.layers.push_back({.case_index = workload.cases.size(),
                                 .calls = use.calls,
                                 .logged = use.logged,
                                 .implementation = use.implementation});
      workload.cases.push_back(cases::parse_case(use.case_id));
    }
    return workloads::saved_text(workload);
  }
  throw HttpError(404, "this report shows no such workload. A private one needs ?private=true.");
}

}  // namespace upgate::server
