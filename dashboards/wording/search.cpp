#include "dashboards/wording/search.hpp"

#include <fmt/core.h>

#include "util/text.hpp"

namespace upgate::dashboards {

std::string change_title(const core::Transition& change) {
  const auto& finding = change.finding;
  if (finding.is_of_speed()) return name_of(finding.kind);
  if (finding.kind == core::Kind::unsupported)
    return finding.origin == core::Origin::fixed ? "gained support" : "lost support";
  return fmt::format("{} {}", name_of(finding.origin), name_of(finding.kind));
}

std::string where_it_changed(const core::Transition& change) {
  if (const auto* culprit = change.culprit()) {
    return fmt::format(culprit->is_dropped
                           ? fmt::runtime("without commit {}, which only the baseline's branch has")
                           : fmt::runtime("with commit {}"),
                       util::short_commit(culprit->id));
  }
  const auto ends =
      fmt::format("from {} to {}", change.ends.baseline.text(), change.ends.candidate.text());
  if (change.commit_count > 0)
    return fmt::format("somewhere in {} commits {}", change.commit_count, ends);
  return change.limit.empty() ? ends : "somewhere " + ends;
}

std::string releases_text(const core::Transition& change) {
  if (!change.releases) return {};
  return fmt::format("{} → {}", core::Tried{change.releases->baseline}.text(),
                     core::Tried{change.releases->candidate}.text());
}

std::string machine_text(const std::string& cpu, const std::string& isa, int threads) {
  if (cpu.empty()) return {};
  return fmt::format("On {}, {}{}.\n", cpu, isa.empty() ? "" : isa + ", ",
                     util::counted(threads, "thread"));
}

std::string builds_text(const core::Bisection& bisection) {
  const auto& options = bisection.build_options;
  if (bisection.builds == 0) return {};
  return fmt::format("{}{}.\n", util::counted(bisection.builds, "build"),
                     options.empty() ? "" : ", cut down by " + util::join(options, " and "));
}

Strings column_names(const core::Recommendation& recommendation) {
  return util::map(recommendation.subjects, [number = 0](auto& subject) mutable {
    return subject.name.starts_with("--") ? fmt::format("case {}", ++number) : subject.name;
  });
}

std::string commit_line(const core::Commit& commit) {
  return fmt::format("{} {}", util::short_commit(commit.id), commit.subject);
}

std::string standing_of(const core::Recommendation& recommendation, std::size_t choice) {
  if (recommendation.chosen == choice) return "take it";
  return std::array{"would do", "no", "undecided"}.at(
      static_cast<std::size_t>(recommendation.choices.at(choice).verdict));
}

}  // namespace upgate::dashboards
