#include "core/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "util/text.hpp"

namespace upgate::core {

const CaseResult& Report::find_case(const std::string& id) const {
  const auto known = case_index.find(id);
  if (known == case_index.end() || known->second >= cases.size() || cases[known->second].id != id) {
    case_index.clear();
    for (std::size_t index = 0; index < cases.size(); ++index)
      case_index.emplace(cases[index].id, index);
    if (!case_index.contains(id)) throw std::out_of_range("the report has no case " + id);
  }
  return cases[case_index[id]];
}

CaseResult& Report::find_case(const std::string& id) {
  return cases[&std::as_const(*this).find_case(id) - cases.data()];
}

std::string Report::reproducer(const Strings& selection, const CaseResult* result) const {
  auto words = command;
  if (const auto flag = std::ranges::find(words, "--threads");
      result != nullptr && result->threads && words.end() - flag > 1)
    flag[1] = std::to_string(*result->threads);
  util::append(words, selection);
  return util::shell_line(words);
}

const Finding* Report::blocking_install_failure() const {
  return util::find_if(findings, [](const Finding& finding) {
    return finding.blocking && finding.is_of_install() && finding.is_failure();
  });
}

std::string Report::doubt() const { return util::join(doubts, "; ", &Doubt::reason); }

std::optional<double> Report::kernel_share() const {
  if (!timing) return std::nullopt;
  util::Nanoseconds timed{};
  const auto add = [&](const Result& result) {
    for (const auto& observation : result.observations) timed += observation.timed;
  };
  std::ranges::for_each(workloads, add);
  for (const auto& result : cases) {
    if (result.depth != Depth::screened) add(result);
  }
  if (timed.count() == 0) return std::nullopt;
  return timed / *timing;
}

std::string threads_text(const Report& report) {
  const int before = report.threads_of(Which::baseline);
  const int after = report.threads_of(Which::candidate);
  return before == after ? util::counted(after, "thread")
                         : fmt::format("{} → {} threads", before, after);
}

std::string scope_of_environments(const Sides<InstallFacts>& installs) {
  constexpr std::size_t most_named = 5;
  const auto& [baseline, candidate] = installs;
  if (baseline.version.empty() || candidate.version.empty()) return {};
  std::map<std::string, Sides<std::string>> versions;
  for (const auto which : both) {
    for (const auto& package : installs[which].packages)
      versions[package.substr(0, package.find('='))][which] =
          package.substr(package.rfind('=') + 1);
  }
  std::erase_if(versions, [](auto& of) { return of.second.baseline == of.second.candidate; });
  Strings changed;
  for (const auto& [name, version] : versions) {
    const auto text = fmt::format("{} {}", name, implementation_text(version));
    changed.insert(
        candidate.spec.starts_with("pypi:" + name + "=") ? changed.begin() : changed.end(), text);
  }
  if (changed.size() > most_named) {
    changed.resize(most_named);
    changed.back() = fmt::format("and {} more", versions.size() - most_named + 1);
  }
  return fmt::format("Whole programs on oneDNN {}{}.",
                     implementation_text(Sides<std::string>{baseline.version, candidate.version}),
                     changed.empty() ? "" : ". Packages that differ: " + util::join(changed, ", "));
}

}  // namespace upgate::core
