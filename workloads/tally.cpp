#include "workloads/tally.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace upgate::workloads {
namespace {

constexpr std::size_t most_reasons = 100, longest_text = 200;

std::string shortened(const std::string& text) {
  return core::replace_all(text.substr(0, longest_text), "\n", " ");
}

// The valid choices help whoever types one case. Sizes would give each line its own reason.
std::string reason_of(const std::string& cause) {
  auto parts = core::words(cause.substr(0, cause.find(". ")));
  for (auto& word : parts) {
    const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
    const auto before = [&](char c, char next) {
      return is_digit(c) && !is_digit(next) && next != '\'' && next != '_';
    };
    int sizes = 0;
    for (std::size_t at = 1; at < word.size(); ++at)
      sizes += before(word[at - 1], word[at]) ? 1 : 0;
    if (sizes > 1 || (sizes == 1 && is_digit(word[0]) && core::contains(word, "x"))) word = "'…'";
  }
  return core::join(parts, " ");
}

}  // namespace

void Tally::Count::add(std::int64_t more, core::Milliseconds time) {
  calls = std::min(calls + std::min(more, most_calls), most_calls);
  logged += time;
}

Tally::Count& Tally::replay(const std::string& line, const std::string& layer,
                            const std::string& implementation, const std::string& place) {
  try {
    auto parsed = core::parse_case(line);
    if (const auto known = counts_.find(parsed.id); known != counts_.end()) return known->second;
    if (counts_.size() == most_cases)
      return skip(fmt::format("past the limit of {} distinct cases", most_cases), place);
    workload_.layers.push_back({.name = shortened(layer),
                                .case_index = workload_.cases.size(),
                                .implementation = shortened(implementation)});
    return counts_[workload_.cases.emplace_back(std::move(parsed)).id];
  } catch (const core::CaseError& error) {
    return skip(reason_of(error.cause), place);
  }
}

Tally::Count& Tally::skip(std::string reason, const std::string& place) {
  reason = shortened(reason);
  if (reasons_.size() >= most_reasons && !reasons_.contains(reason)) reason = "other reasons";
  return reasons_.try_emplace(reason, Reason{.place = place}).first->second;
}

void Tally::note(const std::string& text) {
  if (notes_.size() < most_reasons) notes_.insert(shortened(text));
}

core::Workload Tally::finish() && {
  for (auto& layer : workload_.layers) {
    const auto& count = counts_[workload_.cases[layer.case_index].id];
    layer.calls = count.calls;
    layer.logged = count.logged;
  }
  auto& facts = workload_.facts = {.is_counted = true, .notes = {notes_.begin(), notes_.end()}};
  for (const auto& [reason, count] : reasons_) {
    const auto place = count.place.empty() ? "" : " (first at " + count.place + ")";
    facts.skipped.push_back({reason + place, count.calls, count.logged});
  }
  std::ranges::stable_sort(facts.skipped, std::greater{}, [](const core::Skipped& skipped) {
    return std::pair(skipped.logged, skipped.calls);
  });
  return std::move(workload_);
}

}  // namespace upgate::workloads
