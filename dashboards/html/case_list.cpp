#include "dashboards/html/case_list.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_map>

#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// The case's worst finding that is more than a change of speed or cost; null if there is none.
const core::Finding* failure_of(const ListedCase& listed) {
  const auto* found = util::find_if(listed.findings, &core::Finding::is_defect);
  return found == nullptr ? nullptr : *found;
}

Strings states_of(const ListedCase& listed) {
  const auto& result = *listed.result;
  const auto& after = result.sides.candidate;
  Strings states;
  if (listed.blocks()) states.emplace_back("blocking");
  if (const auto* failure = failure_of(listed)) {
    states.emplace_back(std::array{"broken", "fixed", "shared", "shared"}.at(
        static_cast<std::size_t>(failure->origin)));
  }
  if (const auto change = result.speed.change) util::append(states, {"timed", name_of(*change)});
  if (result.speed.not_slower() == true) states.emplace_back("not-slower");
  if (result.speed.change && !result.speed.is_settled()) states.emplace_back("unsettled");
  if (result.has_switched()) states.emplace_back("switched");
  if (after.status == core::Status::unsupported || !listed.report->was_tried(after))
    states.emplace_back("not-run");
  return states;
}

// Blocking cases come first. Then the order is new failures, slower, faster, fixed, and the rest.
std::tuple<bool, int, double> rank_of(const ListedCase& listed) {
  const auto& speed = listed.result->speed;
  const auto* failure = failure_of(listed);
  const auto has = [&](Origin origin) { return failure != nullptr && failure->origin == origin; };
  const double speedup = speed.speedup.value_or(1);
  const auto rank = [&](int step, double within) {
    return std::tuple{!listed.blocks(), step, within};
  };
  if (has(Origin::introduced)) return rank(0, static_cast<int>(failure->kind));
  if (speed.change == Change::slower) return rank(1, speedup);
  if (speed.change == Change::faster) return rank(2, -speedup);
  if (failure != nullptr) return rank(has(Origin::fixed) ? 3 : 4, static_cast<int>(failure->kind));
  return rank(speed.change ? 5 : listed.result->ran_on_both() ? 6 : 7, speedup);
}

// A stable sort that computes each key only once.
template <class Key>
void sort_by(std::vector<ListedCase>& cases, const Key& key_of) {
  std::size_t place = 0;
  auto keys = util::map(cases, [&](auto& listed) { return std::pair{key_of(listed), place++}; });
  std::ranges::sort(keys);
  cases = util::map(keys, [&](auto& key) { return std::move(cases[key.second]); });
}

std::string chosen(const Parameters& query, const char* name,
                   std::span<const Choice> choices = {}) {
  auto value = util::value_or(query, name);
  if (choices.empty() || util::has(choices, value, &Choice::first)) return value;
  throw util::InputError("'{}': expected one of {}.", name,
                         util::join(choices.subspan(1), ", ", &Choice::first));
}

}  // namespace

Badge ListedCase::badge() const {
  const auto* failure = failure_of(*this);
  return failure != nullptr ? badge_of(*failure) : badge_of(*result);
}

bool ListedCase::blocks() const { return std::ranges::any_of(findings, &core::Finding::blocking); }

std::string ListedCase::uses_text() const {
  return util::join(
      uses, ", ", [](auto& use) { return util::trim(use.first->name + " " + use.second->layer); });
}

std::string ListedCase::searched_text() const {
  return util::lower(util::join(
      {result->id, implementation_text(result->sides), uses_text(), badge().text, findings_text()},
      " "));
}

std::string ListedCase::findings_text() const {
  Strings words;
  for (const auto* finding : findings) {
    const auto symptom = finding->symptom.value_or(core::Symptom{});
    for (const auto& word : {finding->id, finding->cause, badge_of(*finding).text, symptom.name(),
                             std::string(core::name_of(symptom.phase)), symptom.kernel})
      util::add_once(words, word);
    if (finding->is_failure()) words.push_back(finding->summary);
  }
  return util::join_filled(words, " ");
}

Strings ListedCase::tags(std::string_view filter) const {
  if (filter == "show") return states_of(*this);
  if (filter == "job") return {outcome->name};
  if (filter == "implementation") return {implementation_text(result->sides)};
  if (filter == "workload") return util::map(uses, [](auto& use) { return use.first->name; });
  return util::map(findings, &core::Finding::cause_or_id);
}

std::optional<double> ListedCase::figure(std::string_view column) const {
  const auto& speed = result->speed;
  if (column == "speedup") return speed.speedup;
  if (!speed.time) return std::nullopt;
  return (column == "baseline" ? speed.time->baseline : speed.time->candidate).count();
}

std::vector<ListedCase> list_cases(const core::Review& review) {
  std::vector<ListedCase> cases;
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    std::unordered_map<std::string_view, std::size_t> places;
    for (const auto& result : report.cases) {
      places.emplace(result.id, cases.size());
      cases.push_back({&outcome, &report, &result});
    }
    for (const auto& workload : report.workloads) {
      for (const auto& use : workload.uses)
        cases[places.at(use.case_id)].uses.emplace_back(&workload, &use);
    }
    for (const auto& finding : report.findings) {
      if (!finding.targets.empty()) continue;
      for (const auto& id : finding.cases) cases[places.at(id)].findings.push_back(&finding);
    }
  }
  sort_by(cases, rank_of);
  return cases;
}

std::vector<ListedCase> choose_cases(std::vector<ListedCase> cases, const Parameters& query) {
  (void)chosen(query, "show", show_choices);
  for (const auto* filter : case_filters) {
    const auto value = chosen(query, filter);
    if (value.empty()) continue;
    std::erase_if(cases,
                  [&](const ListedCase& listed) { return !util::has(listed.tags(filter), value); });
  }
  if (const auto words = util::words(util::lower(chosen(query, "q"))); !words.empty()) {
    std::erase_if(cases, [&](const ListedCase& listed) {
      const auto text = listed.searched_text();
      return !std::ranges::all_of(words, [&](auto& word) { return util::contains(text, word); });
    });
  }
  const auto sort = chosen(query, "sort", sort_choices);
  const bool is_descending = sort.starts_with('-');
  const auto column = sort.substr(is_descending ? 1 : 0);
  if (column == "case") {
    std::ranges::stable_sort(cases, [&](const ListedCase& left, const ListedCase& right) {
      return is_descending ? right.result->id < left.result->id
                           : left.result->id < right.result->id;
    });
  } else if (!column.empty()) {
    // Cases that were not measured come last in both directions.
    sort_by(cases, [&](const ListedCase& listed) {
      const auto figure = listed.figure(column);
      return figure ? (is_descending ? -*figure : *figure) : INFINITY;
    });
  }
  return cases;
}

}  // namespace upgate::dashboards
