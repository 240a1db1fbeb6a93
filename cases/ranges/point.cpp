#include "cases/ranges/point.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "cases/attributes.hpp"
#include "cases/data_types.hpp"
#include "cases/ranges/gaps.hpp"
#include "cases/shapes.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

constexpr auto no_value = "none", as_source = "same";
// The first word of each operand's features.
constexpr std::array operand_words{"", "weights ", "second ", "destination "};

// The shapes write these options, or the gaps and post-ops do.
constexpr auto derived_options = "--strides --axis --group --bia_mask --attr-post-ops";

const std::map<std::string, std::string> gap_notations{
    {"elements", "0*2"}, {"rows", "1+3"}, {"planes", "2+5"}, {"outermost", "9*2"}};

std::string tag_of_layout(const std::string& layout, std::size_t rank) {
  if (layout == "any") return layout;
  auto tag = expand_tag("abx", rank);
  // The library names blocked layouts only from three axes on.
  if (layout == "plain" || rank == 1 || (rank == 2 && layout.starts_with("blocked"))) return tag;
  if (layout == "transposed") {
    std::swap(tag[rank - 2], tag[rank - 1]);
  } else if (layout == "permuted") {
    if (rank > 2) std::swap(tag[rank - 3], tag[rank - 2]);
  } else if (layout == "reversed") {
    std::ranges::reverse(tag);
  } else {
    static const std::map<std::string, std::string> named{{"channels-last", "axb"},
                                                          {"hwio", "xba"},
                                                          {"blocked-8", "aBx8b"},
                                                          {"blocked-16", "aBx16b"}};
    return util::value_or(named, layout, layout);
  }
  return tag;
}

// The type that "same" stands for. Integer sources take signed weights.
std::string usual_type(const std::string& operand, const std::string& source) {
  return operand == "weights " && data_type(source).is_integer() ? "s8" : source;
}

// A feature's value as benchdnn spells it.
std::string spelled(const Point& point, const std::string& feature, std::size_t rank) {
  const auto& value = point[feature];
  if (feature.ends_with("type") && value == as_source)
    return usual_type(feature.substr(0, feature.size() - 4), point["type"]);
  if (!feature.ends_with("layout")) return value;
  // Weights with groups have one more axis, which only an "x" can cover.
  if (feature == "weights layout" && value == "plain") return "abx";
  return tag_of_layout(value == as_source ? point["layout"] : value, rank);
}

std::string post_ops_of(const Point& point) {
  Strings entries{point["sum"], point["activation"], point["binary post-op"]};
  if (auto& binary = entries.back(); !binary.empty() && binary != no_value)
    binary += (binary == "prelu" ? "" : ":" + point["post-op type"]) + ":" + point["post-op mask"];
  std::erase(entries, no_value);
  if (point["post-op order"] == "reversed") std::ranges::reverse(entries);
  return util::join_filled(entries, "+");
}

std::string gaps_of(const Point& point, std::size_t rank) {
  Strings gaps;
  for (const std::string operand : operand_words) {
    if (point[operand + "gap"].empty()) continue;
    const auto tag = spelled(point, operand + "layout", rank);
    const bool is_plain = tag != "any" && tag == util::lower(tag);
    gaps.push_back(is_plain ? util::value_or(gap_notations, point[operand + "gap"]) : "");
  }
  return util::join(gaps, "").empty() ? "" : util::join(gaps, ":");
}

// Fills in `tensor.tag` from its strides, and names its innermost gap.
std::string find_gap(Tensor& tensor) {
  if (tensor.strides.empty()) return no_value;
  const auto rank = tensor.dims.size();
  auto& tag = tensor.tag = expand_tag("abx", rank);
  std::ranges::stable_sort(tag, std::greater{},
                           [&](char axis) { return tensor.strides[axis - 'a']; });
  std::int64_t dense = 1;
  for (std::size_t level = 0; level < rank; ++level) {
    const auto axis = tag[rank - 1 - level] - 'a';
    if (tensor.strides[axis] != dense)
      return level == 0         ? "elements"
             : level == 1       ? "rows"
             : level + 1 < rank ? "planes"
                                : "outermost";
    dense *= tensor.dims[axis];
  }
  return no_value;
}

void read_operands(const Problem& problem, Point& point) {
  std::array tensors{problem.sources[0], problem.weights,
                     problem.sources.size() > 1 ? problem.sources[1] : Tensor{},
                     problem.destination};
  const auto& source = tensors[0];
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    auto& tensor = tensors.at(index);
    const std::string operand = operand_words.at(index);
    if (!tensor.present()) continue;
    point.set(operand + "gap", find_gap(tensor));
    const bool is_usual = index > 0 && tensor.type == usual_type(operand, source.type);
    point.set(operand + "type", is_usual ? as_source : tensor.type);
    const auto* layouts = util::find(point.ranges->features, operand + "layout", &Feature::name);
    if (layouts == nullptr) continue;
    const auto rank = tensor.dims.size();
    const auto* named = util::find_if(layouts->values, [&](const std::string& layout) {
      return tensor.tag ==
             (layout == as_source ? source.tag : expand_tag(tag_of_layout(layout, rank), rank));
    });
    point.set(layouts->name, named != nullptr ? *named : tensor.tag);
  }
}

void read_post_ops(const std::string& value, Point& point) {
  Strings activations;
  std::vector<int> places;  // of each entry, in the usual order
  for (const auto& entry : typed_entries(value)) {
    const bool is_prelu = entry[0] == "prelu";
    if (entry[0] == "sum") {
      point.set("sum", util::join(entry, ":"));
      places.push_back(0);
    } else if (is_prelu || util::is_listed(entry[0], binary_algorithms)) {
      point.set("binary post-op", entry[0]);
      point.set("post-op type", is_prelu ? "f32" : entry[1]);
      point.set("post-op mask", part_of(entry, is_prelu ? 1 : 2, "common"));
      places.push_back(2);
    } else {
      activations.push_back(util::join(entry, ":"));
      point.set("activation", util::join(activations, "+"));
      places.push_back(1);
    }
  }
  if (!std::ranges::is_sorted(places)) point.set("post-op order", "reversed");
}

// The library may take these, though its documentation gives them no result.
bool is_undefined(const Problem& problem) {
  const auto& weights = problem.weights;
  const auto is_odd = [](std::int64_t size) { return size % 2 != 0; };
  const bool splits_bytes = weights.present() && data_type(weights.type).bits == 4 &&
                            std::ranges::any_of(std::span(weights.dims).last(2), is_odd);
  const bool quantises_sum = problem.kind == "reorder" && !problem.post_ops.empty() &&
                             util::has(problem.scales, "dst", &Quantisation::operand);
  const bool has_integers = data_type(problem.sources[0].type).is_integer() ||
                            data_type(problem.destination.type).is_integer();
  const auto is_of_float = [&](const Quantisation& given) {
    const auto& tensor = given.operand == "src"   ? problem.sources[0]
                         : given.operand == "dst" ? problem.destination
                                                  : weights;
    return !data_type(tensor.type).is_integer();
  };
  const bool quantises_floats =
      (problem.kind == "reorder" && std::ranges::any_of(problem.zero_points, is_of_float)) ||
      (problem.kind == "softmax" && !problem.scales.empty() && !has_integers);
  const bool needs_floats = problem.backward() || (problem.kind == "bnorm" && problem.training);
  return splits_bytes || quantises_sum || quantises_floats || (needs_floats && has_integers);
}

}  // namespace

std::optional<Case> case_of(const Point& point) try {
  const auto shape = point.ranges->shapes.write(point);
  auto options = point.ranges->options;
  for (auto& option : options) {
    for (auto open = option.find('{'); open != std::string::npos; open = option.find('{', open)) {
      const auto length = option.find('}', open) - open + 1;
      option.replace(open, length, spelled(point, option.substr(open + 1, length - 2), shape.rank));
    }
  }
  util::append(options,
               {"--attr-post-ops=" + post_ops_of(point), "--gaps=" + gaps_of(point, shape.rank)});
  const bool is_backward = point["direction"].starts_with("BWD");
  std::erase_if(options, [&](const std::string& option) {
    return option.ends_with('=') || option.ends_with("=none") ||
           (is_backward && option.starts_with("--attr-") && !option.starts_with("--attr-fpmath"));
  });
  util::append(options, point.other_options);
  auto made = parse_with_gaps(
      fmt::format("--{} {} {}", point.ranges->primitive, fmt::join(options, " "), shape.text));
  if (is_undefined(made.problem)) return std::nullopt;
  return made;
} catch (const util::InputError&) {
  return std::nullopt;
}

Point point_of(const Case& described) {
  const auto& ranges = *util::find(all_ranges(), described.problem.kind, &Ranges::primitive);
  Point point(ranges);
  for (const auto& word : util::words(described.id)) {
    const auto sign = word.find('=');
    if (sign == std::string::npos) continue;
    const auto name = word.substr(0, sign);
    if (name == "--attr-post-ops") read_post_ops(word.substr(sign + 1), point);
    const auto* option =
        util::find_if(ranges.options, [&](auto& each) { return each.starts_with(name + "="); });
    if (option == nullptr && !util::is_listed(name, derived_options))
      point.other_options.push_back(word);
    // Types and layouts are read from the problem, and replace what this sets.
    if (option != nullptr && option->ends_with('}'))
      point.set(option->substr(sign + 2, option->size() - sign - 3), word.substr(sign + 1));
  }
  read_operands(described.problem, point);
  ranges.shapes.read(described.problem, point);
  return point;
}

double elements_of(const Problem& problem) {
  double elements = 0;
  const auto add = [&](const Tensor& tensor) {
    if (tensor.present()) elements += static_cast<double>(product(tensor.dims));
  };
  std::ranges::for_each(problem.sources, add);
  add(problem.weights);
  add(problem.destination);
  return elements;
}

}  // namespace upgate::cases
