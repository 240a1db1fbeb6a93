#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/search/bisection.hpp"
#include "core/versions/release.hpp"
#include "installs/lineage.hpp"
#include "runners/reproducer/bug_report.hpp"
#include "runners/search/minimal_build.hpp"
#include "runners/search/narrowing.hpp"
#include "runners/search/search.hpp"
#include "util/text.hpp"

namespace upgate::runners {
using Ends = core::Sides<Point>;
namespace {

bool share_a_line(const Ends& ends) {
  const auto& [before, after] = ends;
  return before.spec.source == core::Source::git && after.spec.source == core::Source::git &&
         before.spec.url == after.spec.url && before.recipe() == after.recipe();
}

Point point_like(Point like, const std::string& ref, const std::string& commit) {
  like.spec.name = ref;
  return {like.spec, like.spec.text(), commit};
}

// Those who choose the primitives themselves get just those.
std::vector<std::string> options_for(const Search& search) {
  const auto& comparison = search.comparison;
  auto chosen = core::find_target(comparison.target, comparison.targets).cmake_options;
  bool builds_any = false;
  for (const auto& spec : search.specs) {
    builds_any = builds_any || spec.source == core::Source::git;
    chosen.insert(chosen.end(), spec.cmake_options.begin(), spec.cmake_options.end());
  }
  const bool has_chosen = std::ranges::any_of(chosen, [](const std::string& option) {
    return util::fits_any(option, {"*_ENABLE_PRIMITIVE[=:]*"});
  });
  if (search.builds_all || has_chosen || !builds_any) return {};
  return lean_options(comparison);
}

std::vector<core::Spec> with_options(std::vector<core::Spec> specs,
                                     const std::vector<std::string>& options) {
  for (auto& spec : specs) {
    if (spec.source == core::Source::git)
      spec.cmake_options.insert(spec.cmake_options.begin(), options.begin(), options.end());
  }
  return specs;
}

class Bisector {
 public:
  Bisector(const Search& search, const installs::Cache& cache, util::Progress& progress)
      : search_(search),
        cache_(cache),
        progress_(progress),
        found_{.target = search.comparison.target, .build_options = options_for(search)},
        points_(locate(with_options(search.specs, found_.build_options), search.comparison, cache,
                       progress)),
        steps_("bisect", search.comparison, points_, cache, progress),
        narrowing_(steps_, search.comparison, search.most_builds,
                   std::bind_front(&Bisector::skip, this)) {}

  core::Bisection run() {
    if (search_.restarts) steps_.forget();
    walk_list();
    if (search_.reports_bugs) report_bugs();
    found_.builds = steps_.builds();
    list_.conclude(found_);
    // With a higher limit, the same command goes on from here.
    if (!narrowing_.has_run_out()) steps_.forget();
    return std::move(found_);
  }

 private:
  void skip(const Point& point, const std::string& reason) {
    if (std::ranges::count(found_.skipped, point.label, &core::NotTested::what) == 0)
      found_.skipped.push_back({point.label, util::split(reason, '\n').front()});
  }

  static std::vector<Lead> leads_in(const std::vector<analysis::Suspect>& suspects,
                                    const Ends& ends, const core::Report& report) {
    std::vector<Lead> leads;
    leads.reserve(suspects.size());
    for (const auto& suspect : suspects) {
      leads.push_back({suspect,
                       {ends.baseline.tried(report.installs.baseline),
                        ends.candidate.tried(report.installs.candidate)}});
    }
    return leads;
  }

  void walk_list() {
    std::vector<std::size_t> usable;
    for (std::size_t last = 0, next = 1; next < points_.size(); ++next) {
      const Ends ends{points_[last], points_[next]};
      const auto report = steps_.compare(search_.comparison, ends, "list");
      for (const auto which : core::both) {
        if (const auto& fault = report.installs[which].fault) skip(ends[which], fault->summary);
      }
      if (report.installs.baseline.fault) {
        last = next;
      } else if (!report.installs.candidate.fault) {
        usable.insert(usable.end(), {last, next});
        auto leads = leads_in(list_.add_step(report, {ends.baseline.label, ends.candidate.label}),
                              ends, report);
        for (auto& lead : leads)
          lead.limit = next - last > 1 ? "the versions between are unusable" : "";
        follow(ends, leads);
        last = next;
      }
    }
    if (usable.empty()) return;
    list_.has_lost_end = usable.front() != 0 || usable.back() + 1 != points_.size();
    const Ends ends{points_[usable.front()], points_[usable.back()]};
    if (usable.size() == 2) return;
    const auto report = steps_.compare(search_.comparison, ends, "list");
    const auto unexplained = list_.add_whole(report, {ends.baseline.label, ends.candidate.label});
    for (auto& lead : leads_in(unexplained, ends, report)) {
      lead.limit = "no single step of the list shows it";
      record(lead, ends);
    }
  }

  void follow(const Ends& ends, const std::vector<Lead>& leads) {
    std::vector<Lead> pursued;
    for (const auto& lead : leads) {
      if (lead.suspect.is_pursued && share_a_line(ends)) {
        pursued.push_back(lead);
      } else {
        record(lead, ends);
      }
    }
    if (pursued.empty()) return;
    std::vector line{ends.baseline};
    {
      const installs::Repository repository(ends.candidate.spec, cache_, progress_);
      for (const auto& tag :
           installs::releases_between(repository, ends.baseline.id, ends.candidate.id)) {
        line.push_back(
            point_like(ends.candidate, tag, repository.find("refs/tags/" + tag).value_or("")));
      }
    }
    line.push_back(ends.candidate);
    std::map<analysis::Bracket::Span, std::vector<Lead>> groups;
    const auto narrowed = narrowing_.narrow(line, pursued);
    for (const auto& lead : narrowed) groups[lead.span].push_back(lead);
    for (const auto& [span, group] : groups) {
      const Ends near{line[span.low], line[span.high]};
      const auto first = found_.changes.size();
      if (search_.stops_at_releases) {
        for (const auto& lead : group) record(lead, near);
        continue;
      }
      search_commits(near, group);
      for (auto index = first; index < found_.changes.size(); ++index) {
        if (line.size() > 2 || (near.baseline.is_release && near.candidate.is_release))
          found_.changes[index].releases = {near.baseline.label, near.candidate.label};
      }
    }
    for (std::size_t index = 0; index < pursued.size(); ++index) {
      for (const auto& rest : narrowing_.rest_of(line, pursued[index], narrowed[index]))
        follow({line[rest.span.low], line[rest.span.high]}, {rest});
    }
  }

  void search_commits(const Ends& ends, const std::vector<Lead>& leads) {
    const auto way = installs::way_between({ends.candidate.spec, cache_, progress_},
                                           ends.baseline.id, ends.candidate.id);
    if (way.empty()) {
      for (auto lead : leads) {
        lead.limit = "no commits lead from the one to the other";
        record(lead, ends);
      }
      return;
    }
    std::vector line{ends.baseline};
    for (const auto& stride : way) line.push_back(point_like(ends.candidate, stride.to, stride.to));
    line.back() = ends.candidate;
    const auto narrowed = narrowing_.narrow(line, leads);
    for (std::size_t index = 0; index < leads.size(); ++index) {
      const auto [low, high] = narrowed[index].span;
      auto& change = record(narrowed[index], {line[low], line[high]});
      change.next.clear();
      change.commit_count = high - low;
      for (auto at = low; at < std::min(high, low + core::Transition::most_listed); ++at)
        change.commits.push_back(way[at].change);
      for (const auto& rest : narrowing_.rest_of(line, leads[index], narrowed[index]))
        search_commits({line[rest.span.low], line[rest.span.high]}, {rest});
    }
  }

  core::Transition& record(const Lead& lead, const Ends& ends) {
    recorded_.emplace_back(ends, lead.suspect.threads);
    return found_.changes.emplace_back(core::Transition{.finding = lead.suspect.finding,
                                                        .ends = lead.ends,
                                                        .limit = lead.limit,
                                                        .next = command_to_narrow(lead, ends),
                                                        .is_private = lead.suspect.is_private});
  }

  // A package was built from upstream's tag.
  [[nodiscard]] std::string command_to_narrow(const Lead& lead, const Ends& ends) const {
    const auto& finding = lead.suspect.finding;
    std::vector<std::string> words{"upgate", "bisect"};
    for (const auto which : core::both) {
      const auto& point = ends[which];
      const auto version = core::version_of_tag("v" + lead.ends[which].version);
      if (point.spec.source == core::Source::git) {
        words.push_back(point.label);
      } else if (point.is_release && version) {
        words.push_back("git:" + core::tag_of(*version));
      }
    }
    if (words.size() < 4 || words[2] == words[3] || finding.case_id.empty()) return {};
    if (ends.baseline.spec.source == core::Source::git &&
        ends.candidate.spec.source == core::Source::git) {
      if (!share_a_line(ends)) return {};
      const auto& spec = ends.candidate.spec;
      for (const auto& option : std::span(spec.cmake_options).subspan(found_.build_options.size()))
        words.insert(words.end(), {"--cmake-option", option});
      for (const auto& patch : spec.patches) words.insert(words.end(), {"--patch", patch});
      if (!spec.acl.empty()) words.insert(words.end(), {"--acl", spec.acl});
    }
    const auto& comparison = search_.comparison;
    if (const int threads = lead.suspect.threads.value_or(comparison.threads); threads > 0)
      words.insert(words.end(), {"--threads", std::to_string(threads)});
    if (!comparison.isa.empty()) words.insert(words.end(), {"--isa", comparison.isa});
    if (comparison.target != "native") words.insert(words.end(), {"--target", comparison.target});
    words.insert(words.end(), {"--case", finding.case_id});
    return util::shell_line(words);
  }

  // One for each cause. A report is for others to read, so a private case gets none.
  void report_bugs() {
    std::multimap<std::pair<bool, core::Kind>, std::size_t> worst_first;
    for (std::size_t index = 0; const auto& change : found_.changes) {
      const auto& finding = change.finding;
      if (finding.is_worse() && !finding.case_id.empty() && !change.is_private)
        worst_first.emplace(std::pair{finding.kind == core::Kind::slower, finding.kind}, index);
      ++index;
    }
    std::set<std::string> known;
    for (const auto& [rank, index] : worst_first) {
      const auto& finding = found_.changes[index].finding;
      const auto& after = recorded_[index].first.candidate.id;
      const bool is_new_case = known.insert(finding.case_id + after).second;
      if (known.insert(finding.cause + after).second && is_new_case &&
          found_.bug_reports.size() < Search::most_bug_reports)
        report(index);
    }
  }

  void report(std::size_t index) {
    auto& change = found_.changes[index];
    const auto& [ends, threads] = recorded_[index];
    auto comparison = search_.comparison;
    comparison.workloads.clear();
    comparison.cases = {cases::parse_case(change.finding.case_id)};
    comparison.threads = threads.value_or(comparison.threads);
    auto bug = report_bug(comparison, ends, cache_, progress_);
    if (!bug) {
      found_.notes.push_back(
          {change.finding.case_id, "it has no bug report, since it did not show again"});
      return;
    }
    if (const auto* culprit = change.culprit()) bug->culprit = *culprit;
    if (bug->finding.case_id != bug->original) change.shrunk = bug->finding.case_id;
    found_.bug_reports.push_back(std::move(*bug));
    change.bug_report = fmt::format("bug-{}.md", found_.bug_reports.size());
  }

  const Search& search_;
  const installs::Cache& cache_;
  util::Progress& progress_;
  core::Bisection found_;
  std::vector<Point> points_;
  Steps steps_;
  Narrowing narrowing_;
  analysis::ListedSteps list_;
  std::vector<std::pair<Ends, std::optional<int>>> recorded_;  // for each change, with its threads
};

}  // namespace

core::Bisection bisect(const Search& search, const installs::Cache& cache,
                       util::Progress& progress) {
  return Bisector(search, cache, progress).run();
}

}  // namespace upgate::runners
