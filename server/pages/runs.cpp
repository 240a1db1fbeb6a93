// Who started a job, and the list of a comparison's runs.
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "server/api/json.hpp"
#include "server/pages/page.hpp"
#include "util/text.hpp"

namespace upgate::server {

bool is_rerun(const db::Comparison& comparison, const db::Job& job) {
  return util::find(comparison.jobs, job.target, &db::Job::target)->id != job.id;
}

std::string starter_of(const db::Comparison& comparison, const db::Job& job) {
  return util::join_filled(
      {is_rerun(comparison, job) ? "rerun" : "", job.caller.empty() ? "" : "by " + job.caller},
      " ");
}

const db::Job& newest_job(const std::vector<const db::Job*>& jobs) {
  return *std::ranges::max(jobs, {}, &db::Job::id);
}

View origin_crumbs(const std::string& title, const db::Comparison& comparison, const db::Job& job,
                   const dashboards::Links& links) {
  const auto pull = pull_path(comparison);
  auto crumbs = View::array({link_view(title)});
  if (!pull.empty()) crumbs.push_back(link_view(comparison.caller, links.to(pull)));
  if (pull.empty() || is_rerun(comparison, job))
    crumbs.push_back(link_view(starter_of(comparison, job)));
  crumbs.push_back(link_view(when_text(job.created)));
  return crumbs;
}

View runs_view(const db::Comparison& comparison, const dashboards::Links& links) {
  if (std::ranges::all_of(comparison.jobs, &db::Job::is_current)) return {};
  View view;
  for (const auto& job : std::views::reverse(comparison.jobs)) {
    const auto* standing = job.is_current ? "" : ", superseded";
    view["rows"].push_back(
        {{"state", state_badge(job.state, job.verdict).view()},
         {"name", fmt::format("Run {} on {}{}", job.id, job.target, standing)},
         {"link", comparison.is_search() ? "" : links.to(fmt::format("runs/{}", job.id))},
         {"result", reason_of(job, links.with_private)},
         {"jobs", nullptr},
         {"origin", starter_of(comparison, job)},
         {"when", when_text(job.created)}});
  }
  return view;
}

}  // namespace upgate::server
