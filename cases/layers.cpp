#include <fmt/format.h>

#include <algorithm>

#include "cases/attributes.hpp"
#include "cases/drivers.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

// Primitives that multiply by weights.
namespace upgate::cases::drivers {
namespace {

void read_weighted(CaseLine& line, Problem& problem, const Dims& source, const Dims& weights,
                   const Dims& destination) {
  const auto types = line.types("dt", 3);
  problem.sources = {tensor(source, types[0], line.tag("stag", "any"))};
  problem.weights = tensor(weights, types[1], line.tag("wtag", "any"));
  problem.destination = tensor(destination, types[2], line.tag("dtag", "any"));
}

// FWD_B and BWD_WB have a bias. With --bia-dt, as newer benchdnn has it, any direction can.
void read_layer(CaseLine& line, Problem& problem, const Descriptor& shape, const Dims& weights) {
  const auto direction = read_direction(line, problem, "FWD_B FWD_D FWD_I BWD_D BWD_W BWD_WB");
  problem.channels = shape.output_channels;
  read_weighted(line, problem, joined({shape.batch, shape.input_channels}, shape.input), weights,
                joined({shape.batch, shape.output_channels}, shape.output));
  auto bias = line.choice("bia-dt", fmt::format("undef {}", data_types));
  if (bias == "undef" && direction.ends_with('B')) bias = "f32";
  if (bias != "undef" && !problem.data_gradient)
    problem.bias = tensor({shape.output_channels}, bias, "a");
}

}  // namespace

std::string convolution(CaseLine& line, Problem& problem) {
  const bool transposed = problem.kind == "deconv";
  const auto shape = descriptor_of(line, {"g mb ic i* oc o* k* s* p* d*", {}, transposed});
  Dims weights{shape.output_channels, shape.input_channels};
  if (const auto groups = shape.groups; groups > 0) {
    if (weights[0] % groups != 0 || weights[1] % groups != 0) {
      throw util::InputError("g must divide ic and oc");
    }
    weights = {groups, weights[0] / groups, weights[1] / groups};
  }
  read_layer(line, problem, shape, joined(weights, shape.window.kernel));
  const std::string prefix = transposed ? "deconvolution_" : "convolution_";
  auto algorithms = prefixed(prefix, transposed ? "direct" : "direct auto");
  algorithms["wino"] = prefix + "winograd";
  problem.algorithm = read_algorithm(line, algorithms, "direct");
  problem.window = shape.window;
  if (!transposed)
    read_strides(line, {problem.sources.data(), &problem.weights, &problem.destination});
  return shape.text;
}

std::string inner_product(CaseLine& line, Problem& problem) {
  const auto shape = descriptor_of(line, {"mb ic i* oc"});
  read_layer(line, problem, shape,
             joined({shape.output_channels, shape.input_channels}, shape.input));
  return shape.text;
}

std::string matmul(CaseLine& line, Problem& problem) {
  const auto shapes = shapes_of(line, 2, 3, "128x768:768x64");
  const auto &source = shapes[0], &weights = shapes[1];
  const auto rank = source.size();
  if (rank < 2 || weights.size() != rank || source.back() != weights[rank - 2]) {
    throw util::InputError("the shapes must be MxK:KxN, each behind as many batch dimensions");
  }
  const auto destination = joined(broadcast({source.begin(), source.end() - 2}, weights),
                                  {source[rank - 2], weights.back()});
  if (shapes.size() == 3 && shapes[2] != destination) {
    throw util::InputError("the third shape must be " + dims_text({destination}));
  }
  read_weighted(line, problem, source, weights, destination);
  read_strides(line, {problem.sources.data(), &problem.weights, &problem.destination});
  problem.channels = destination.back();
  const auto bias = line.choice("bia-dt", fmt::format("undef {}", data_types));
  const auto mask = line.integer("bia_mask", 2, (1 << rank) - 1);
  if (bias != "undef") problem.bias = tensor(masked(destination, mask), bias, "abx");
  return dims_text({source, weights});
}

}  // namespace upgate::cases::drivers
