// `bisect`: compares the listed versions, and follows each change to a release and then a commit.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/search/bisection.hpp"
#include "core/versions/release.hpp"
#include "installs/commit_path.hpp"
#include "runners/compare/blank_report.hpp"
#include "runners/reproducer/bug_report.hpp"
#include "runners/search/binary_search.hpp"
#include "runners/search/search.hpp"
#include "util/text.hpp"

namespace upgate::runners {
using Ends = core::Sides<Revision>;
namespace {

bool share_a_history(const Ends& ends) {
  const auto& [before, after] = ends;
  return before.spec.source == core::Source::git && after.spec.source == core::Source::git &&
         before.spec.url == after.spec.url && before.recipe() == after.recipe();
}

// A revision at another commit of the same repository, built in the same way.
Revision revision_like(Revision like, const std::string& ref, const std::string& commit) {
  like.spec.name = ref;
  return {like.spec, like.spec.text(), commit};
}

// The options that leave out the primitives which the search does not need. There are none if the
// user has set ENABLE_PRIMITIVE.
Strings options_for(const Search& search) {
  const auto& comparison = search.comparison;
  auto chosen = core::find_target(comparison.target, comparison.targets).cmake_options;
  const bool builds_any = util::has(search.specs, core::Source::git, &core::Spec::source);
  for (const auto& spec : search.specs) util::append(chosen, spec.cmake_options);
  const bool has_chosen = std::ranges::any_of(chosen, [](const std::string& option) {
    return util::fits_any(option, {"*_ENABLE_PRIMITIVE[=:]*"});
  });
  if (search.builds_all || has_chosen || !builds_any) return {};
  return minimal_build_options(comparison);
}

std::vector<core::Spec> with_options(std::vector<core::Spec> specs, const Strings& options) {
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
        revisions_(locate(with_options(search.specs, found_.build_options), search.comparison,
                          cache, progress, search.skips_unknown ? &found_.skipped : nullptr)),
        journal_("bisect", search.comparison, revisions_, cache, progress),
        binary_search_(journal_, search.comparison, search.most_builds,
                       std::bind_front(&Bisector::skip, this)) {}

  core::Bisection run() {
    if (search_.restarts) journal_.forget();
    walk_list();
    if (search_.reports_bugs) report_bugs();
    found_.builds = journal_.builds();
    list_.conclude(found_);
    // The journal is kept if the builds ran out, so that a run with a higher limit can resume.
    if (!binary_search_.has_run_out()) journal_.forget();
    return std::move(found_);
  }

 private:
  void skip(const Revision& revision, const std::string& reason) {
    if (!util::has(found_.skipped, revision.label, &core::NotTested::what))
      found_.skipped.push_back({revision.label, util::split(reason, '\n').front()});
  }

  static std::vector<TrackedSuspect> tracked_in(const std::vector<analysis::Suspect>& suspects,
                                                const Ends& ends, const core::Report& report) {
    const core::Sides<core::Tried> tried{ends.baseline.tried(report.installs.baseline),
                                         ends.candidate.tried(report.installs.candidate)};
    return util::map(suspects, [&](auto& suspect) { return TrackedSuspect{suspect, tried}; });
  }

  void walk_list() {
    std::vector<std::size_t> usable;
    for (std::size_t last = 0, next = 1; next < revisions_.size(); ++next) {
      const Ends ends{revisions_[last], revisions_[next]};
      const auto report = journal_.compare(search_.comparison, ends, "list");
      for (const auto which : core::both) {
        if (const auto& fault = report.installs[which].fault) skip(ends[which], fault->summary);
      }
      if (report.installs.baseline.fault) {
        last = next;
      } else if (!report.installs.candidate.fault) {
        util::append(usable, {last, next});
        auto suspects = tracked_in(
            list_.add_step(report, {ends.baseline.label, ends.candidate.label}), ends, report);
        for (auto& tracked : suspects)
          tracked.limit = next - last > 1 ? "the versions between are unusable" : "";
        follow(ends, suspects);
        last = next;
      }
    }
    if (usable.empty()) return;
    list_.has_lost_end = usable.front() != 0 || usable.back() + 1 != revisions_.size() ||
                         revisions_.front().label != search_.specs.front().text() ||
                         revisions_.back().label != search_.specs.back().text();
    const Ends ends{revisions_[usable.front()], revisions_[usable.back()]};
    if (usable.size() == 2) return;
    const auto report = journal_.compare(search_.comparison, ends, "list");
    const auto unexplained = list_.add_whole(report, {ends.baseline.label, ends.candidate.label});
    for (auto& tracked : tracked_in(unexplained, ends, report)) {
      tracked.limit = "no single step of the list shows it";
      record(tracked, ends);
    }
  }

  void follow(const Ends& ends, const std::vector<TrackedSuspect>& suspects) {
    std::vector<TrackedSuspect> followed;
    for (const auto& tracked : suspects) {
      if (tracked.suspect.is_pursued && share_a_history(ends)) {
        followed.push_back(tracked);
      } else {
        record(tracked, ends);
      }
    }
    if (followed.empty()) return;
    std::vector versions{ends.baseline};
    {
      const installs::Repository repository(ends.candidate.spec, cache_, progress_);
      for (const auto& tag :
           installs::releases_between(repository, ends.baseline.id, ends.candidate.id)) {
        versions.push_back(
            revision_like(ends.candidate, tag, repository.find("refs/tags/" + tag).value_or("")));
      }
    }
    versions.push_back(ends.candidate);
    std::map<analysis::Bracket::Span, std::vector<TrackedSuspect>> groups;
    const auto narrowed = binary_search_.narrow(versions, followed);
    for (const auto& tracked : narrowed) groups[tracked.span].push_back(tracked);
    for (const auto& [span, group] : groups) {
      const Ends near{versions[span.low], versions[span.high]};
      const auto first = found_.changes.size();
      if (search_.stops_at_releases) {
        for (const auto& tracked : group) record(tracked, near);
        continue;
      }
      search_commits(near, group);
      for (auto index = first; index < found_.changes.size(); ++index) {
        if (versions.size() > 2 || (near.baseline.is_release && near.candidate.is_release))
          found_.changes[index].releases = {near.baseline.label, near.candidate.label};
      }
    }
    for (std::size_t index = 0; index < followed.size(); ++index) {
      for (const auto& rest : binary_search_.rest_of(versions, followed[index], narrowed[index]))
        follow({versions[rest.span.low], versions[rest.span.high]}, {rest});
    }
  }

  void search_commits(const Ends& ends, const std::vector<TrackedSuspect>& suspects) {
    const auto way = installs::path_between({ends.candidate.spec, cache_, progress_},
                                            ends.baseline.id, ends.candidate.id);
    if (way.empty()) {
      for (auto tracked : suspects) {
        tracked.limit = "no commits lead from the one to the other";
        record(tracked, ends);
      }
      return;
    }
    std::vector versions{ends.baseline};
    for (const auto& stride : way)
      versions.push_back(revision_like(ends.candidate, stride.to, stride.to));
    versions.back() = ends.candidate;
    const auto narrowed = binary_search_.narrow(versions, suspects);
    for (std::size_t index = 0; index < suspects.size(); ++index) {
      const auto [low, high] = narrowed[index].span;
      auto& change = record(narrowed[index], {versions[low], versions[high]});
      change.next.clear();
      change.commit_count = high - low;
      for (auto at = low; at < std::min(high, low + core::Transition::most_listed); ++at)
        change.commits.push_back(way[at].change);
      for (const auto& rest : binary_search_.rest_of(versions, suspects[index], narrowed[index]))
        search_commits({versions[rest.span.low], versions[rest.span.high]}, {rest});
    }
  }

  core::Transition& record(const TrackedSuspect& tracked, const Ends& ends) {
    recorded_.emplace_back(ends, tracked.suspect.threads);
    return found_.changes.emplace_back(core::Transition{.finding = tracked.suspect.finding,
                                                        .ends = tracked.ends,
                                                        .limit = tracked.limit,
                                                        .next = command_to_narrow(tracked, ends),
                                                        .is_private = tracked.suspect.is_private});
  }

  // A command that bisects this change further; empty if there is none. A packaged release is
  // replaced by the upstream tag that it was built from.
  [[nodiscard]] std::string command_to_narrow(const TrackedSuspect& tracked,
                                              const Ends& ends) const {
    const auto& finding = tracked.suspect.finding;
    Strings words{"upgate", "bisect"};
    for (const auto which : core::both) {
      const auto& revision = ends[which];
      const auto version = core::version_of_tag("v" + tracked.ends[which].version);
      if (revision.spec.source == core::Source::git) {
        words.push_back(revision.label);
      } else if (revision.is_release && version) {
        words.push_back("git:" + core::tag_of(*version));
      }
    }
    if (words.size() < 4 || words[2] == words[3] || finding.case_id.empty()) return {};
    auto comparison = search_.comparison;
    auto& options = (comparison.specs.candidate = ends.candidate.spec).cmake_options;
    options.erase(options.begin(), options.begin() + std::min(std::ssize(options),
                                                              std::ssize(found_.build_options)));
    comparison = as_reproduced(comparison);
    if (ends.baseline.spec.source == core::Source::git &&
        ends.candidate.spec.source == core::Source::git) {
      if (!share_a_history(ends)) return {};
      const auto& spec = comparison.specs.candidate;
      for (const auto& option : spec.cmake_options) util::append(words, {"--cmake-option", option});
      for (const auto& patch : spec.patches) util::append(words, {"--patch", patch});
      if (!spec.acl.empty()) util::append(words, {"--acl", spec.acl});
    }
    if (const int threads = tracked.suspect.threads.value_or(search_.comparison.threads);
        threads > 0)
      util::append(words, {"--threads", std::to_string(threads)});
    if (!comparison.isa.empty()) util::append(words, {"--isa", comparison.isa});
    if (comparison.target != "native") util::append(words, {"--target", comparison.target});
    util::append(words, {"--case", finding.case_id});
    return util::shell_line(words);
  }

  // Makes one bug report for each cause. Reports are meant to be shared, so private cases get none.
  void report_bugs() {
    std::multimap<std::pair<bool, core::Kind>, std::size_t> worst_first;
    for (std::size_t index = 0; index < found_.changes.size(); ++index) {
      const auto& finding = found_.changes[index].finding;
      if (finding.is_worse() && !finding.case_id.empty() && !found_.changes[index].is_private)
        worst_first.emplace(std::pair{finding.kind == core::Kind::slower, finding.kind}, index);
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
  std::vector<Revision> revisions_;
  StepJournal journal_;
  BinarySearch binary_search_;
  analysis::ListedSteps list_;
  std::vector<std::pair<Ends, std::optional<int>>> recorded_;  // ends and threads of each change
};

}  // namespace

core::Bisection bisect(const Search& search, const installs::Cache& cache,
                       util::Progress& progress) {
  return Bisector(search, cache, progress).run();
}

}  // namespace upgate::runners
