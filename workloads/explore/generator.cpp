#include "workloads/explore/generator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "cases/ranges/point.hpp"
#include "util/ranges.hpp"
#include "workloads/explore/coverage.hpp"

namespace upgate::workloads {
namespace {

using Values = std::vector<std::int64_t>;

// How many elements a case may have. The last size is past the caches of most CPUs.
struct SizeLimit {
  double elements, share;
};
constexpr std::array size_limits{SizeLimit{0x1p14, 0.46}, SizeLimit{0x1p16, 0.5},
                                 SizeLimit{0x1p20, 0.037}, SizeLimit{0x1p24, 0.003}};
constexpr double multiply_adds_an_element = 24, most_multiply_adds = 2e8;

// The chances to start from an earlier case, and for each of its features to be drawn anew.
constexpr double from_earlier_case = 0.6, redrawn_if_free = 0.4, plain_again = 0.2;
constexpr std::size_t most_chosen = 5, most_examples = 400;
// A hopeless pair is still tried now and then, since its refusals may have had another cause.
constexpr double hopeless_kept = 0.05;
// An hour's cases fill a few percent of these, and so few new cases are taken for seen ones.
constexpr std::size_t seen_bits = std::size_t{1} << 26U;

}  // namespace

// All that is known of one primitive.
class Generator::Space {
 public:
  explicit Space(const cases::Ranges& ranges)
      : features_(ranges.features),
        levels_(util::map(features_, levels_of)),
        point_(ranges),
        coverage_(number_levels()) {}

  // Empty if the draw makes no case.
  std::optional<cases::Case> draw(Dice& dice, Values& values) {
    values = starting_values(dice);
    std::vector is_chosen(values.size(), false);
    for (auto count = 1 + dice.below(most_chosen); count > 0; --count) {
      const auto feature = dice.below(values.size());
      choose_level(dice, feature, values);
      is_chosen[feature] = true;
    }
    fit_size(dice, is_chosen, values);
    const auto levels = levels_in(values);
    for (std::size_t index = 0; index < levels.size(); ++index) {
      if (!coverage_.is_hopeless(levels[index], std::span(levels).first(index))) continue;
      if (dice.share() > hopeless_kept) return std::nullopt;
      break;
    }
    auto made = cases::case_of(point_);
    // A feature that plays no part in the case covers nothing.
    if (made) read(cases::point_of(*made), values);
    return made;
  }

  void take(const Values& values) { coverage_.add(levels_in(values)); }

  void learn(const Values& values, const Feedback& feedback) {
    coverage_.record(levels_in(values), feedback.has_run);
    if (!feedback.has_run) return;
    auto place = places_.find(feedback.code);
    if (place == places_.end()) {
      if (examples_.size() == most_examples) return;
      place = places_.emplace(feedback.code, examples_.size()).first;
      examples_.push_back({values, (feedback.differs ? 3 : 1) * (feedback.is_reference ? 0.1 : 1)});
    }
    auto& example = examples_[place->second];
    ++example.cases;
    if (unusual_features(values) <= unusual_features(example.values)) example.values = values;
  }

 private:
  // The plainest case that gave some code.
  struct Example {
    Values values;
    double interest = 0;
    double cases = 0;  // that gave this code, or were drawn from this example
  };

  // Gives the levels of all features one numbering, and returns their count.
  std::size_t number_levels() {
    std::size_t count = 0;
    for (const auto& levels : levels_)
      first_levels_.push_back(std::exchange(count, count + levels.size()));
    return count;
  }

  [[nodiscard]] std::size_t level_of(std::size_t feature, std::int64_t value) const {
    const auto& levels = levels_[feature];
    const auto found = std::ranges::find_if(levels, [&](auto& each) { return each.holds(value); });
    return std::min<std::size_t>(found - levels.begin(), levels.size() - 1);
  }

  [[nodiscard]] std::vector<std::size_t> levels_in(const Values& values) const {
    std::vector<std::size_t> levels;
    levels.reserve(values.size());
    for (std::size_t feature = 0; feature < values.size(); ++feature)
      levels.push_back(first_levels_[feature] + level_of(feature, values[feature]));
    return levels;
  }

  [[nodiscard]] bool is_unusual(std::size_t feature, const Values& values) const {
    return !features_[feature].is_free && values[feature] != features_[feature].least;
  }

  [[nodiscard]] int unusual_features(const Values& values) const {
    int count = 0;
    for (std::size_t feature = 0; feature < values.size(); ++feature)
      count += is_unusual(feature, values) ? 1 : 0;
    return count;
  }

  Values starting_values(Dice& dice) {
    Example* example = nullptr;
    if (!examples_.empty() && dice.share() < from_earlier_case) {
      example = &examples_[dice.weighted(
          util::map(examples_, [](auto& each) { return each.interest / each.cases; }))];
      ++example->cases;
    }
    auto values =
        example != nullptr ? example->values : util::map(features_, &cases::Feature::least);
    for (std::size_t feature = 0; feature < values.size(); ++feature) {
      const auto& levels = levels_[feature];
      const double chance = dice.share();
      if (!features_[feature].is_free) {
        if (chance < plain_again) values[feature] = features_[feature].least;
      } else if (example == nullptr || chance < redrawn_if_free) {
        values[feature] = levels[dice.weighted(util::map(levels, &Level::weight))].draw(dice);
      }
    }
    return values;
  }

  // Prefers the levels that add most. Triples with plain values soon cover themselves.
  void choose_level(Dice& dice, std::size_t feature, Values& values) const {
    auto others = levels_in(values);
    std::vector<std::size_t> notable;
    for (std::size_t other = 0; other < values.size(); ++other) {
      if (other != feature && (features_[other].is_free || is_unusual(other, values)))
        notable.push_back(others[other]);
    }
    others.erase(others.begin() + static_cast<int>(feature));
    const auto& levels = levels_[feature];
    std::vector weights(levels.size(), 0.0);
    for (std::size_t level = features_[feature].is_free ? 0 : 1; level < levels.size(); ++level) {
      const auto number = first_levels_[feature] + level;
      const double gain = 1 + coverage_.gain(number, notable);
      weights[level] = coverage_.is_hopeless(number, others) ? hopeless_kept : gain;
    }
    values[feature] = levels[dice.weighted(weights)].draw(dice);
  }

  void write(std::size_t feature, std::int64_t value) {
    const auto& of = features_[feature];
    point_.set(of.name, of.is_number() ? std::to_string(value) : of.values[value]);
  }

  void read(const cases::Point& point, Values& values) const {
    for (std::size_t feature = 0; feature < values.size(); ++feature) {
      const auto& of = features_[feature];
      const auto found = std::ranges::find(of.values, point[of.name]);
      if (found != of.values.end()) values[feature] = found - of.values.begin();
      if (of.is_number()) values[feature] = std::clamp(point.number(of.name), of.least, of.most);
    }
  }

  // Lowers sizes until the case is within a limit that is drawn for it. The chosen ones go last.
  void fit_size(Dice& dice, const std::vector<bool>& is_chosen, Values& values) {
    const double elements =
        size_limits.at(dice.weighted(util::map(size_limits, &SizeLimit::share))).elements;
    const double multiply_adds = std::min(multiply_adds_an_element * elements, most_multiply_adds);
    for (std::size_t feature = 0; feature < values.size(); ++feature)
      write(feature, values[feature]);
    std::vector weights(values.size(), 0.0);
    for (;;) {
      const auto shape = point_.ranges->shapes.write(point_);
      if (shape.elements <= elements && shape.multiply_adds <= multiply_adds) return;
      for (std::size_t feature = 0; feature < values.size(); ++feature) {
        const auto& of = features_[feature];
        if (!of.is_number()) continue;
        const double doublings = std::log2(static_cast<double>(values[feature] - of.least + 1));
        weights[feature] = doublings * doublings * (is_chosen[feature] ? 0.01 : 1);
      }
      const auto feature = dice.weighted(weights);
      const auto lower = std::max(values[feature] / 3, features_[feature].least);
      values[feature] = levels_[feature][level_of(feature, lower)].draw(dice);
      write(feature, values[feature]);
    }
  }

  const std::vector<cases::Feature>& features_;
  std::vector<std::vector<Level>> levels_;
  std::vector<std::size_t> first_levels_;
  cases::Point point_;  // of the case that is being drawn
  PairCoverage coverage_;
  std::vector<Example> examples_;
  std::map<std::size_t, std::size_t> places_;  // in `examples_`, by code
};

Generator::Generator(std::uint32_t seed) : dice_(seed), seen_(seen_bits) {
  for (const auto& ranges : cases::all_ranges()) {
    spaces_.push_back(std::make_unique<Space>(ranges));
    shares_.push_back(ranges.share);
  }
}

Generator::~Generator() = default;

std::pair<Generator::Draw, cases::Case> Generator::next() {
  // A primitive that no version runs fails all its tries, and so leaves its share to the others.
  constexpr int tries = 3;
  for (;;) {
    Draw draw{dice_.weighted(shares_)};
    auto& space = *spaces_[draw.primitive];
    for (int left = tries; left > 0; --left) {
      auto made = space.draw(dice_, draw.values);
      if (!made) continue;
      auto is_seen = seen_[std::hash<std::string>{}(made->id) % seen_bits];
      if (is_seen) continue;
      is_seen = true;
      space.take(draw.values);
      return {std::move(draw), std::move(*made)};
    }
  }
}

void Generator::learn(const Draw& draw, const Feedback& feedback) {
  spaces_.at(draw.primitive)->learn(draw.values, feedback);
}

}  // namespace upgate::workloads
