#include "workloads/tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "util/text.hpp"

namespace upgate::workloads {
namespace {

constexpr std::size_t most_reasons = 100, longest_text = 200;

std::string shortened(const std::string& text) {
  return util::replace_all(text.substr(0, longest_text), "\n", " ");
}

// Drops the list of valid choices, which only helps someone who types a case. Hides the sizes,
// which would give each line a reason of its own.
std::string reason_of(const std::string& cause) {
  auto parts = util::words(cause.substr(0, cause.find(". ")));
  for (auto& word : parts) {
    int sizes = 0;
    for (std::size_t at = 1; at < word.size(); ++at) {
      const char c = word[at];
      if (util::is_digit(word[at - 1]) && !util::is_digit(c) && c != '\'' && c != '_') ++sizes;
    }
    if (sizes > 1 || (sizes == 1 && util::is_digit(word[0]) && util::contains(word, "x")))
      word = "'…'";
  }
  return util::join(parts, " ");
}

// Elements count as work too, since primitives without weights are bound by memory.
double work_of(const cases::Problem& problem) {
  auto elements = static_cast<double>(cases::product(problem.destination.dims));
  for (const auto& source : problem.sources)
    elements += static_cast<double>(cases::product(source.dims));
  const auto& cell = problem.recurrence;
  const auto reuse = std::max<std::int64_t>(cell.layers * cell.hidden_channels, 1);
  return cases::multiply_adds(problem) + elements * static_cast<double>(reuse);
}

std::size_t bytes_of(const auto& entry) {
  const auto& [id, candidate] = entry;
  return sizeof(entry) + id.size() + candidate.layer.size() + candidate.implementation.size();
}

}  // namespace

void Tally::Count::add(std::int64_t more, util::Milliseconds time) {
  calls = std::min(calls + std::min(more, most_calls), most_calls);
  logged += time;
}

void Tally::Count::take_back(util::Milliseconds time) {
  --calls;
  logged = std::max(logged - time, util::Milliseconds{});
}

Tally::Count& Tally::replay(const std::string& line, const std::string& layer,
                            const std::string& implementation, const std::string& place) {
  try {
    return replay(cases::parse_case(line), layer, implementation);
  } catch (const util::CaseError& error) {
    return skip(error, place);
  }
}

Tally::Count& Tally::replay(const cases::Case& parsed, const std::string& layer,
                            const std::string& implementation) {
  if (const auto known = candidates_.find(parsed.id); known != candidates_.end())
    return known->second;
  if (bytes_ > most_bytes_) keep_heaviest(candidates_.size() / 2);
  const Candidate candidate{{},         shortened(layer),        shortened(implementation),
                            entered_++, work_of(parsed.problem), heaviest_evicted_};
  auto& entry = *candidates_.emplace(parsed.id, candidate).first;
  bytes_ += bytes_of(entry);
  return entry.second;
}

// As in Space-Saving (Metwally, Agrawal and El Abbadi, 2005), a newcomer is credited with what it
// may have lost. So a heavy case survives however thinly its calls are spread over the file.
void Tally::keep_heaviest(std::size_t count) {
  if (candidates_.size() <= count) return;
  std::vector<Candidates::iterator> ranked;
  ranked.reserve(candidates_.size());
  for (auto each = candidates_.begin(); each != candidates_.end(); ++each) ranked.push_back(each);
  const auto lighter = ranked.begin() + static_cast<std::ptrdiff_t>(count);
  std::ranges::nth_element(ranked, lighter, std::greater{}, [](const auto& each) {
    return std::pair(each->second.weight(), ~each->second.order);
  });
  heaviest_evicted_ = std::max(heaviest_evicted_, (*lighter)->second.weight());
  for (const auto& each : std::span(lighter, ranked.end())) {
    evicted_.add(each->second.calls, each->second.logged);
    bytes_ -= bytes_of(*each);
    candidates_.erase(each);
  }
  ++evictions_;
}

Tally::Count& Tally::skip(const util::CaseError& error, const std::string& place) {
  const bool is_for_gpu = dynamic_cast<const cases::GpuCaseError*>(&error) != nullptr;
  return skip(reason_of(error.cause),
              is_for_gpu ? core::SkipKind::on_gpu : core::SkipKind::cpu_work, place);
}

Tally::Count& Tally::skip(std::string reason, core::SkipKind kind, const std::string& place) {
  reason = shortened(reason);
  if (reasons_.size() >= most_reasons && !reasons_.contains(reason)) {
    reason = "other reasons";
    kind = core::SkipKind::cpu_work;
  }
  return reasons_.try_emplace(reason, Reason{.place = place, .kind = kind}).first->second;
}

void Tally::note(const std::string& text) {
  if (notes_.size() < most_reasons) notes_.insert(shortened(text));
}

core::Workload Tally::finish(std::size_t limit) && {
  std::erase_if(candidates_, [](const auto& entry) { return entry.second.calls == 0; });
  // The last cut goes by the calls that were counted, without the credit for lost calls.
  for (auto& [id, candidate] : candidates_) candidate.lost = {};
  keep_heaviest(limit);
  if (evicted_.calls > 0)
    skip(fmt::format("past the limit of {} distinct cases", limit))
        .add(evicted_.calls, evicted_.logged);
  std::erase_if(reasons_, [](const auto& entry) { return entry.second.calls == 0; });
  std::map<std::size_t, const Candidates::value_type*> in_order;
  for (const auto& entry : candidates_) in_order[entry.second.order] = &entry;
  core::Workload workload;
  for (const auto& [order, entry] : in_order) {
    const auto& [id, candidate] = *entry;
    workload.layers.push_back({.name = candidate.layer,
                               .case_index = workload.cases.size(),
                               .calls = candidate.calls,
                               .logged = candidate.logged,
                               .implementation = candidate.implementation});
    workload.cases.push_back(cases::parse_case(id));
  }
  auto& facts = workload.facts = {.is_counted = true, .notes = {notes_.begin(), notes_.end()}};
  for (const auto& [reason, count] : reasons_) {
    const auto place = count.place.empty() ? "" : " (first at " + count.place + ")";
    facts.skipped.push_back({reason + place, count.calls, count.logged, count.kind});
  }
  std::ranges::stable_sort(facts.skipped, std::greater{}, [](const core::Skipped& skipped) {
    return std::pair(skipped.logged, skipped.calls);
  });
  return workload;
}

}  // namespace upgate::workloads
