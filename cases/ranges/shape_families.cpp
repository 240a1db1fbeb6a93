#include "cases/ranges/shape_families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cases/primitives.hpp"
#include "cases/shapes.hpp"
#include "util/text.hpp"

namespace upgate::cases::primitives {
namespace {

// Drawn sizes may multiply to more than an integer holds.
double volume(const Dims& dims) {
  return std::accumulate(dims.begin(), dims.end(), 1.0, [](double sum, std::int64_t size) {
    return sum * static_cast<double>(size);
  });
}

int bias_mask(const std::string& name, std::size_t rank) {
  const int columns = 1 << (rank - 1);
  if (name == "scalar") return 0;
  return name == "rows" ? columns / 2 : name == "full" ? 2 * columns - 1 : columns;
}

Shape write_matrices(const Point& point) {
  const auto axes = point.number("batch axes", 0);
  Dims source;
  Dims weights;
  double batch = 1;
  for (std::int64_t axis = 0; axis < axes; ++axis) {
    const std::string name = axis == 0 ? "first batch" : axis + 1 == axes ? "last batch" : "middle";
    const auto size = point.number(name, 2);
    const auto& broadcast = point[name + " broadcast"];
    source.push_back(broadcast == "source" ? 1 : size);
    weights.push_back(broadcast == "weights" ? 1 : size);
    batch *= static_cast<double>(size);
  }
  const auto rows = point.number("M");
  const auto depth = point.number("K");
  const auto columns = point.number("N");
  util::append(source, {rows, depth});
  util::append(weights, {depth, columns});
  auto text = dims_text({source, weights});
  if (const auto& mask = point["bias mask"]; !mask.empty() && point["bias"] != "none")
    text = fmt::format("--bia_mask={} {}", bias_mask(mask, source.size()), text);
  return {text, source.size(), volume(source) + volume(weights) + batch * volume({rows, columns}),
          batch * volume({rows, depth, columns})};
}

void read_matrices(const Problem& problem, Point& point) {
  const auto &source = problem.sources[0].dims, &weights = problem.weights.dims;
  const auto& destination = problem.destination.dims;
  const auto axes = std::ssize(destination) - 2;
  point.set("batch axes", axes);
  for (std::int64_t axis = 0; axis < axes; ++axis) {
    const std::string name = axis == 0 ? "first batch" : "last batch";
    point.set(name, destination[axis]);
    point.set(name + " broadcast", source[axis] == weights[axis] ? "none"
                                   : source[axis] == 1           ? "source"
                                                                 : "weights");
  }
  point.set("M", destination[axes]);
  point.set("K", source.back());
  point.set("N", destination.back());
  for (const auto* mask : {"full", "rows", "scalar", "columns"}) {
    if (problem.bias.dims == masked(destination, bias_mask(mask, destination.size())))
      point.set("bias mask", mask);
  }
}

constexpr std::array spatial_names{"depth", "height", "width"};

// The places in `spatial_names` of the last `count` axes.
std::vector<std::size_t> spatial_axes(std::size_t count) {
  std::vector<std::size_t> axes;
  for (auto axis = spatial_names.size() - count; axis < spatial_names.size(); ++axis)
    axes.push_back(axis);
  return axes;
}

void read_spatial_sizes(const Dims& dims, const std::string& prefix, Point& point) {
  point.set("spatial axes", std::ssize(dims) - 2);
  for (std::size_t place = 2; const auto axis : spatial_axes(dims.size() - 2))
    point.set(prefix + spatial_names.at(axis), dims[place++]);
}

std::int64_t padding_of(const std::string& name, std::int64_t span) {
  if (name == "same") return (span - 1) / 2;
  return name == "full" ? span - 1 : name == "wide" ? span : 0;
}

std::int64_t span_of(std::int64_t kernel, std::int64_t dilation) {
  return (kernel - 1) * (dilation + 1) + 1;
}

Shape write_window(const Point& point) {
  constexpr double cost_of_a_tap = 8;  // of a pooling, in multiply-adds
  const auto& primitive = primitive_named(point.ranges->primitive);
  const bool is_depthwise = point["depthwise"] == "yes";
  const auto groups = point.number(is_depthwise ? "channels" : "groups");
  const auto inputs = is_depthwise ? 1 : point.number("channels");
  const auto outputs = is_depthwise ? 1 : point.number("output channels", inputs);
  const auto batch = point.number("batch");
  const auto stride = point.number("stride");
  auto text = groups > 1 ? fmt::format("g{}", groups) : "";
  text += fmt::format("mb{}ic{}", batch, groups * inputs);
  if (primitive.has_weights) text += fmt::format("oc{}", groups * outputs);
  Dims narrow;
  Dims wide;
  Dims kernel;
  for (const auto axis : spatial_axes(point.number("spatial axes"))) {
    const auto height = point.number("kernel height");
    const auto taps = kernel.emplace_back(axis == 2   ? point.number("kernel width")
                                          : axis == 1 ? height
                                                      : std::min<std::int64_t>(height, 3));
    const auto dilation = taps > 1 ? point.number("dilation") : 0;
    const auto span = span_of(taps, dilation);
    const auto before = padding_of(point["padding"], span);
    const auto& end = point["end padding"];
    const int extra = end == "more" && before + 1 < span            ? 1
                      : end == "less" && (before > 0 || stride > 1) ? -1
                                                                    : 0;
    const auto positions = narrow.emplace_back(point.number(spatial_names.at(axis)));
    const auto covered = wide.emplace_back((positions - 1) * stride + span - 2 * before - extra);
    text +=
        fmt::format("i{0}{1}o{0}{2}k{0}{3}s{0}{4}p{0}{5}d{0}{6}", "dhw"[axis],
                    primitive.is_transposed ? positions : covered,
                    primitive.is_transposed ? covered : positions, taps, stride, before, dilation);
  }
  if (primitive.is_transposed) std::swap(narrow, wide);
  const double taps =
      volume({groups, inputs, primitive.has_weights ? outputs : 1}) * volume(kernel);
  return {text, 2 + kernel.size(),
          volume({batch, groups}) * (volume({inputs}) * std::abs(volume(wide)) +
                                     volume({outputs}) * std::abs(volume(narrow))) +
              taps,
          (primitive.has_weights ? 1 : cost_of_a_tap) * volume({batch}) * taps *
              volume(primitive.is_transposed ? wide : narrow)};
}

void read_window(const Problem& problem, Point& point) {
  const auto &source = problem.sources[0].dims, &destination = problem.destination.dims;
  const auto& window = problem.window;
  const auto groups = problem.weights.dims.size() > source.size() ? problem.weights.dims[0] : 1;
  const bool is_depthwise = groups > 1 && groups == source[1] && groups == destination[1];
  point.set("batch", source[0]);
  point.set("channels", is_depthwise ? groups : source[1] / groups);
  if (is_depthwise) point.set("depthwise", "yes");
  if (!is_depthwise) point.set("groups", groups);
  point.set("output channels", destination[1] / groups);
  read_spatial_sizes(primitive_named(problem.kind).is_transposed ? source : destination, "", point);
  point.set("kernel width", window.kernel.back());
  if (window.kernel.size() > 1) point.set("kernel height", window.kernel.rbegin()[1]);
  point.set("stride", std::ranges::max(window.strides));
  point.set("dilation", std::ranges::max(window.dilation));
  const auto axis = std::ranges::max_element(window.kernel) - window.kernel.begin();
  const auto before = window.pad_before[axis];
  const auto span = span_of(window.kernel[axis], window.dilation[axis]);
  point.set("padding", before <= 0          ? "none"
                       : before >= span     ? "wide"
                       : before == span - 1 ? "full"
                                            : "same");
  if (const auto after = window.pad_after[axis]; after != before)
    point.set("end padding", after > before ? "more" : "less");
}

Shape write_image(const Point& point) {
  const auto groups = point.number("groups");
  Dims source{point.number("batch"), groups * point.number("channels")};
  auto destination = source;
  auto text = point["groups"].empty() ? "" : fmt::format("g{}", groups);
  text += fmt::format("mb{}ic{}", source[0], source[1]);
  for (const auto axis : spatial_axes(point.number("spatial axes"))) {
    const std::string name = spatial_names.at(axis);
    text += fmt::format("i{}{}", "dhw"[axis], source.emplace_back(point.number(name)));
    destination.push_back(point.number("output " + name, source.back()));
    if (!point["output " + name].empty())
      text += fmt::format("o{}{}", "dhw"[axis], destination.back());
  }
  if (const auto& size = point["local size"]; !size.empty()) text += "ls" + size + "alpha0.25";
  const auto outputs = point.number("output channels", 0);
  if (outputs == 0) return {text, source.size(), volume(source) + volume(destination)};
  const double products = volume(source) * volume({outputs});
  return {fmt::format("{}oc{}", text, outputs), source.size(),
          volume(source) + products / volume({source[0]}) + volume({source[0], outputs}), products};
}

void read_image(const Problem& problem, Point& point) {
  const auto& source = problem.sources[0].dims;
  point.set("groups", problem.group);
  point.set("local size", problem.group);
  point.set("batch", source[0]);
  point.set("channels", source[1] / point.number("groups"));
  point.set("output channels", problem.channels);
  read_spatial_sizes(problem.destination.dims, "output ", point);
  read_spatial_sizes(source, "", point);
}

// The features that give a tensor of this rank its sizes.
Strings axis_names(std::int64_t rank) {
  Strings names{"batch", "channels", "depth", "height"};
  if (rank < 5) std::erase(names, "depth");
  names.resize(std::clamp<std::int64_t>(rank - 1, 0, 4));
  names.emplace_back("last axis");
  return names;
}

// `kept` is "full", "scalar", or names such as "batch+last".
Dims second_shape(const std::string& kept, Dims dims) {
  if (kept == "full") return dims;
  for (std::size_t axis = 0; const auto& name : axis_names(std::ssize(dims))) {
    if (!util::contains(kept, util::words(name).front())) dims[axis] = 1;
    ++axis;
  }
  return dims;
}

Shape write_tensor(const Point& point) {
  std::vector<Dims> shapes{tensor_sizes(point)};
  const double elements = 2 * volume(shapes[0]);
  if (const auto& kept = point["second shape"]; !kept.empty())
    shapes.push_back(second_shape(kept, shapes[0]));
  if (point["broadcast operand"] == "first") std::ranges::reverse(shapes);
  const auto axis = point["axis"].empty() ? "" : fmt::format("--axis={} ", chosen_axis(point));
  return {axis + dims_text(shapes), shapes[0].size(), elements};
}

void read_tensor(const Problem& problem, Point& point) {
  auto whole = problem.sources[0].dims;
  auto part = problem.sources.size() > 1 ? problem.sources[1].dims : problem.destination.dims;
  if (!point["broadcast operand"].empty() && volume(part) > volume(whole)) {
    point.set("broadcast operand", "first");
    std::swap(whole, part);
  }
  const auto names = axis_names(std::ssize(whole));
  point.set("rank", std::ssize(names));
  Strings kept;
  for (std::size_t place = 0; place < names.size(); ++place) {
    const auto axis = place + 1 == names.size() ? whole.size() - 1 : place;
    point.set(names[place], whole[axis]);
    if (part[axis] > 1) kept.push_back(util::words(names[place]).front());
  }
  if (problem.axis + 1 < std::ssize(whole))
    point.set("axis", problem.axis == 0 ? "first" : problem.axis == 1 ? "second" : "third");
  const auto* feature = util::find(point.ranges->features, "second shape", &Feature::name);
  if (feature == nullptr) return;
  const auto* named =
      util::find_if(feature->values, [&](auto& each) { return second_shape(each, whole) == part; });
  point.set(feature->name, named != nullptr ? *named : util::join(kept, "+"));
}

}  // namespace

ShapeFamily matrices() { return {write_matrices, read_matrices}; }
ShapeFamily windows() { return {write_window, read_window}; }
ShapeFamily images() { return {write_image, read_image}; }
ShapeFamily tensors() { return {write_tensor, read_tensor}; }

Dims tensor_sizes(const Point& point) {
  return util::map(axis_names(point.number("rank")),
                   [&](auto& name) { return point.number(name); });
}

std::size_t chosen_axis(const Point& point) {
  const auto last = point.number("rank") - 1;
  const auto& name = point["axis"];
  return std::min(last, name == "first" ? 0 : name == "second" ? 1 : name == "third" ? 2 : last);
}

}  // namespace upgate::cases::primitives
