#include "runners/search/search.hpp"

#include <algorithm>

#include "runners/search/revision.hpp"

namespace upgate::runners {
namespace {

std::vector<core::Spec> one_change_at_a_time(const core::Sides<core::Spec>& ends) {
  const auto recipe_of = [](const core::Spec& spec) { return Revision{spec}.recipe(); };
  if (ends.baseline.source != core::Source::git || ends.candidate.source != core::Source::git ||
      recipe_of(ends.baseline) == recipe_of(ends.candidate))
    return {ends.baseline, ends.candidate};
  auto bare = ends;
  bare.baseline.patches = bare.candidate.patches = {};
  auto moved = bare.baseline;
  moved.cmake_options = bare.candidate.cmake_options;
  moved.acl = bare.candidate.acl;
  moved.acl_patches = bare.candidate.acl_patches;
  std::vector specs{ends.baseline, bare.baseline, moved, bare.candidate, ends.candidate};
  const auto repeats = std::ranges::unique(
      specs, {}, [&](const core::Spec& spec) { return spec.text() + recipe_of(spec); });
  specs.erase(repeats.begin(), repeats.end());
  return specs;
}

}  // namespace

Search search_for(const core::Submission& submission, Comparison comparison) {
  comparison.versions.clear();
  Search search{.comparison = comparison,
                .specs = one_change_at_a_time(comparison.specs),
                .skips_unknown = true,
                .stops_at_releases = submission.stops_at_releases,
                .reports_bugs = true,
                .takes_unreleased = submission.takes_unreleased};
  for (const auto& line : submission.required) search.required.push_back(cases::parse_case(line));
  if (submission.task == core::Task::bisect && submission.versions.size() == 2) return search;
  search.specs.clear();
  for (const auto& text : submission.versions) {
    auto& spec = search.specs.emplace_back(core::parse_spec(text));
    if (spec.source == core::Source::git) spec.cmake_options = submission.cmake_options;
  }
  return search;
}

}  // namespace upgate::runners
