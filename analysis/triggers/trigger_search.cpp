#include "analysis/triggers/trigger_search.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/triggers/conditions.hpp"
#include "cases/ranges/point.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {
using Answer = Trial::Answer;
using cases::Feature;
using cases::Point;
using ShownNumbers = std::map<std::int64_t, bool>;

// Kernels change their ways at these sizes, or just past them.
constexpr auto usual_limits = std::to_array<std::int64_t>(
    {0, 1, 2, 3, 4, 8, 16, 17, 32, 33, 64, 65, 256, 257, 1024, 1025, 4096, 4097});
// A plain choice does not matter if this many of its other values show the finding too.
constexpr int enough_values = 3;
constexpr int most_rounds = 3;
// No trial is much larger than the first case, unless both are small.
constexpr double most_growth = 4, small_work = 4e5;

double work_of(const cases::Problem& problem) {
  constexpr double multiply_adds_an_element = 32;
  return cases::elements_of(problem) + cases::multiply_adds(problem) / multiply_adds_an_element;
}

class TriggerSearch {
 public:
  TriggerSearch(const cases::Case& start, Limits limits,
                const std::function<Trial(const cases::Case&)>& run)
      : limits_(limits),
        run_(run),
        most_work_(std::max(small_work, most_growth * work_of(start.problem))),
        point_(cases::point_of(start)) {}

  std::optional<core::Trigger> find() {
    if (!move_to(point_)) return std::nullopt;
    for (int round = 0; round < most_rounds; ++round) {
      if (!shrink(round > 0) && round > 0) break;
    }
    return vary();
  }

 private:
  [[nodiscard]] const std::vector<Feature>& features() const { return point_.ranges->features; }

  [[nodiscard]] Point with(const Feature& feature, const std::string& value) const {
    auto point = point_;
    point.set(feature.name, value);
    return point;
  }

  Trial trial_of(const cases::Case& tried) {
    if (work_of(tried.problem) > most_work_) return {};
    const auto known = trials_.find(tried.id);
    return known != trials_.end() ? known->second : trials_[tried.id] = run_(tried);
  }

  // Goes on from that point if it is another case that shows the finding.
  bool move_to(const Point& point) {
    const auto made = cases::case_of(point);
    if (!made || made->id == smallest_) return false;
    const auto trial = trial_of(*made);
    if (trial.answer != Answer::shows || !trial.is_alike) return false;
    point_ = cases::point_of(*made);
    smallest_ = made->id;
    implementation_ = trial.implementation;
    return true;
  }

  [[nodiscard]] bool are_close(std::int64_t one, std::int64_t other) const {
    const auto [low, high] = std::minmax(one, other);
    return high - low <= std::max<std::int64_t>(1, limits_ == Limits::rough ? low / 3 : 0);
  }

  // Tries the usual limits from below, so that most starts end at the same size.
  void shrink_number(const Feature& feature) {
    auto size = point_.number(feature.name);
    auto too_small = feature.least - 1;
    const auto try_size = [&](std::int64_t smaller) {
      (move_to(with(feature, std::to_string(smaller))) ? size : too_small) = smaller;
    };
    for (const auto limit : usual_limits) {
      if (limit > too_small && limit < size) try_size(limit);
    }
    if (limits_ == Limits::exact && !are_close(too_small, size)) try_size(size - 1);
    while (!are_close(too_small, size)) try_size(std::midpoint(too_small, size));
  }

  // Returns whether the case changed. At first, a choice is only made plain.
  bool shrink(bool tries_earlier_values) {
    const auto before = smallest_;
    for (auto index = point_.other_options.size(); index-- > 0;) {
      auto fewer = point_;
      if (index >= fewer.other_options.size()) continue;
      fewer.other_options.erase(fewer.other_options.begin() + static_cast<int>(index));
      move_to(fewer);
    }
    auto plain = point_;
    for (const auto& feature : features()) {
      if (!feature.is_number()) plain.set(feature.name, feature.plain());
    }
    move_to(plain);
    for (const auto& feature : features()) {
      for (const auto& value : feature.values) {
        if (value == point_[feature.name] || move_to(with(feature, value)) || !tries_earlier_values)
          break;
      }
    }
    for (const auto& feature : features()) {
      if (feature.is_number()) shrink_number(feature);
    }
    return smallest_ != before;
  }

  // Unknown if that value plays no part, or would change another feature too. But a choice that
  // becomes plain takes its details with it, as a post-op does its mask, and so does a dropped
  // axis.
  Trial trial_with(const Feature& feature, const std::string& value) {
    const auto point = with(feature, value);
    const auto made = cases::case_of(point);
    if (!made || made->id == smallest_) return {};
    const bool drops_details =
        feature.is_number() ? feature.counts_axes() : value == feature.plain();
    if (!drops_details && cases::point_of(*made).values != point.values) return {};
    auto trial = trial_of(*made);
    if (trial.answer == Answer::shows && trial.implementation != implementation_)
      has_other_implementations_ = true;
    return trial;
  }

  std::map<std::string, Trial> vary_choice(const Feature& feature) {
    std::map<std::string, Trial> trials;
    bool matters = point_[feature.name] != feature.plain();
    for (const auto& value : feature.values) {
      if (!matters && std::ssize(trials) == enough_values) break;
      if (value == point_[feature.name]) continue;
      const auto trial = trial_with(feature, value);
      if (trial.answer != Answer::unknown) trials[value] = trial;
      matters = matters || trial.answer == Answer::absent;
    }
    return trials;
  }

  // Returns whether the answer is known.
  bool try_number(const Feature& feature, std::int64_t value, ShownNumbers& shown) {
    if (shown.contains(value)) return true;
    if (value < feature.least || value > feature.most) return false;
    const auto answer = trial_with(feature, std::to_string(value)).answer;
    if (answer != Answer::unknown) shown[value] = answer == Answer::shows;
    return answer != Answer::unknown;
  }

  // Narrows the gap between a value that shows the finding and the next one that was tried.
  void find_limit(const Feature& feature, std::int64_t inside, std::int64_t outside,
                  ShownNumbers& shown) {
    while (!are_close(inside, outside)) {
      const auto middle = std::midpoint(inside, outside);
      if (!try_number(feature, middle, shown)) return;
      (shown[middle] ? inside : outside) = middle;
    }
  }

  std::optional<core::Trigger::Condition> vary_number(const Feature& feature) {
    const auto size = point_.number(feature.name);
    const auto odd_multiple = [&](std::int64_t of) { return ((size / of + 1) | 1) * of; };
    ShownNumbers shown{{size, true}};
    for (const auto value :
         {feature.least, limits_ == Limits::exact ? size - 1 : size / 2, size + 1, odd_multiple(16),
          std::min(4 * size + 35, feature.most), std::max<std::int64_t>(256, 16 * size)})
      try_number(feature, value, shown);
    const auto is_absent = [](auto& entry) { return !entry.second; };
    if (std::any_of(shown.find(size), shown.end(), is_absent)) {
      for (const auto of : {1, 2, 4, 8, 32}) try_number(feature, odd_multiple(of), shown);
    }
    auto condition = condition_of(feature, shown);
    if (!condition || condition->is_irregular ||
        condition->multiple_of + condition->no_multiple_of > 0)
      return condition;
    if (const auto least = condition->least; least && *least > shown.begin()->first)
      find_limit(feature, *least, std::prev(shown.find(*least))->first, shown);
    if (const auto most = condition->most)
      find_limit(feature, *most, shown.upper_bound(*most)->first, shown);
    return condition_of(feature, shown);
  }

  // If the finding stays with one implementation, many plain choices only select that. The trigger
  // then names the implementation in their place.
  core::Trigger vary() {
    core::Trigger trigger{.primitive = point_.ranges->primitive, .smallest = smallest_};
    std::map<std::string, std::map<std::string, Trial>> choices;
    std::vector<core::Trigger::Condition> of_numbers;
    for (const auto& feature : features()) {
      if (!feature.is_number()) {
        choices[feature.name] = vary_choice(feature);
      } else if (const auto condition = vary_number(feature)) {
        of_numbers.push_back(*condition);
      }
    }
    for (const auto& feature : features()) {
      if (feature.is_number()) continue;
      const bool may_select =
          !has_other_implementations_ && point_[feature.name] == feature.plain();
      std::map<std::string, bool> shown{{point_[feature.name], true}};
      for (const auto& [value, trial] : choices[feature.name]) {
        if (may_select && trial.implementation != implementation_) {
          trigger.implementation = implementation_;
        } else {
          shown[value] = trial.answer == Answer::shows;
        }
      }
      // A further post-op may only hide a wrong value, as a ReLU does with a negative one.
      const bool may_hide = limits_ == Limits::exact && point_[feature.name] == feature.plain() &&
                            util::is_listed(util::words(feature.name)[0], "activation binary");
      if (const auto condition = condition_of(feature, shown);
          condition && !(may_hide && condition->is_negated))
        trigger.conditions.push_back(*condition);
    }
    util::append(trigger.conditions, of_numbers);
    for (const auto& option : point_.other_options) {
      const auto sign = option.find('=');
      if (is_needed(option))
        trigger.conditions.push_back({option.substr(0, sign), {option.substr(sign + 1)}});
    }
    return trigger;
  }

  // The parser adds some options by itself.
  [[nodiscard]] bool is_needed(const std::string& option) const {
    auto fewer = point_;
    std::erase(fewer.other_options, option);
    const auto made = cases::case_of(fewer);
    return !made || made->id != smallest_;
  }

  Limits limits_;
  const std::function<Trial(const cases::Case&)>& run_;
  double most_work_;
  Point point_;  // the smallest so far that shows the finding
  std::string smallest_, implementation_;
  std::map<std::string, Trial> trials_;
  bool has_other_implementations_ = false;
};

}  // namespace

std::optional<core::Trigger> find_trigger(const cases::Case& start, Limits limits,
                                          const std::function<Trial(const cases::Case&)>& run) {
  return TriggerSearch(start, limits, run).find();
}

bool meets(const core::Trigger& trigger, const cases::Case& tested,
           const std::string& implementation) {
  return tested.problem.kind == trigger.primitive &&
         trigger.is_met_by(cases::point_of(tested), implementation);
}

void widen(core::Trigger& trigger, const cases::Case& shown) {
  const auto point = cases::point_of(shown);
  for (const auto& condition : std::exchange(trigger.conditions, {})) {
    const auto eased = condition.feature.starts_with("--")
                           ? condition
                           : admitting(condition, point[condition.feature]);
    if (eased) trigger.conditions.push_back(*eased);
  }
}

}  // namespace upgate::analysis
