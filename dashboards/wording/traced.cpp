#include "dashboards/wording/traced.hpp"

#include <fmt/core.h>

#include "dashboards/wording/figures.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

using Times = core::Sides<util::Milliseconds>;

Strings times_row(const std::string& name, const Times& time, const std::string& calls = "",
                  const std::string& kernel = "") {
  return {added_text(time.candidate - time.baseline),
          time_text(time.baseline),
          time_text(time.candidate),
          calls,
          kernel,
          name};
}

// Empty if both sides ran it.
std::string_view novelty_of(const core::TracedProblem& problem) {
  if (problem.calls.baseline == 0) return "newly sent";
  return problem.calls.candidate == 0 ? "no longer sent" : "";
}

// The largest changes among the problems of one novelty, and the sum of the others.
void add_rows(const core::Traced& traced, std::string_view novelty, std::vector<Strings>& rows) {
  const std::size_t most = novelty.empty() ? 5 : 3;
  const auto problems =
      util::filter(traced.problems, [&](auto& each) { return novelty_of(each) == novelty; });
  const auto label = [&](const std::string& text) {
    return util::join_filled({std::string(novelty), text}, ": ");
  };
  Times rest{};
  for (std::size_t index = 0; index < problems.size(); ++index) {
    const auto& [name, implementation, calls, time] = problems[index];
    if (index >= most) {
      for (const auto which : core::both) rest[which] += time[which];
      continue;
    }
    const core::Sides<std::string> counts{util::count_text(calls.baseline),
                                          util::count_text(calls.candidate)};
    const auto kernel = novelty.empty() ? core::implementation_text(implementation)
                                        : implementation.baseline + implementation.candidate;
    rows.push_back(times_row(label(name), time, core::implementation_text(counts), kernel));
  }
  if (problems.size() > most)
    rows.push_back(times_row(label(util::counted(problems.size() - most, "other problem")), rest));
}

std::string traced_caption(const core::WorkloadResult& workload, const core::Traced& traced) {
  Times inside;
  core::Sides<std::string> shares;
  for (const auto which : core::both) {
    inside[which] = traced.executing[which] + traced.creating[which];
    shares[which] = share_text(std::min(inside[which] / traced.run[which], 1.0));
  }
  const auto& timed = workload.speed.time;
  return fmt::format(
      "oneDNN was {} of a traced run, and its time changed by {}{}.",
      core::implementation_text(shares), added_text(inside.candidate - inside.baseline),
      timed
          ? fmt::format("; a whole run without tracing changed by {}, from {}",
                        added_text(timed->candidate - timed->baseline), time_text(timed->baseline))
          : "");
}

}  // namespace

Table traced_table(const core::WorkloadResult& workload) {
  const auto traced = workload.traced.value_or(core::Traced{});
  Table table{"Inside oneDNN, in " + workload.name,
              traced_caption(workload, traced) + " These times are traced, and have no interval.",
              "rrrrll",
              {{"change", "baseline", "candidate", "calls", "kernel", "problem"}}};
  for (const auto* novelty : {"", "newly sent", "no longer sent"})
    add_rows(traced, novelty, table.rows);
  table.rows.push_back(
      times_row("all executions; those that overlap count once", traced.executing));
  if ((traced.creating.baseline + traced.creating.candidate).count() > 0)
    table.rows.push_back(times_row("creating primitives", traced.creating));
  return table;
}

}  // namespace upgate::dashboards
