#include "cases/families/weighted.hpp"

namespace upgate::cases::primitives {
namespace {

// A packed layout is not kept: another version may have only a reference kernel for it.
std::string weights_layout(LineWriter& line) {
  const auto& weights = line.memory("wei");
  if (weights.is_any) return "any";
  if (!weights.tag.empty() && !weights.has_extra && (weights.marks_any || !weights.is_blocked()))
    return weights.tag;
  line.note("weights that the library had packed are packed anew by each version");
  return "any";
}

}  // namespace

void read_weighted(CaseLine& line, Problem& problem, const Dims& source, const Dims& weights,
                   const Dims& destination) {
  const auto types = line.types("dt", 3);
  problem.sources = {tensor(source, types[0], line.tag("stag", "any"))};
  problem.weights = tensor(weights, types[1], line.tag("wtag", "any"));
  problem.destination = tensor(destination, types[2], line.tag("dtag", "any"));
}

std::string read_matrix_bias(CaseLine& line) {
  auto bias = choose("--bia-dt", line.take("bia-dt", "undef"), "undef " + data_type_names());
  // Every benchdnn takes --bia_dt here; only those from 2025 on take --bia-dt.
  line.keep("bia_dt", bias, "undef");
  return bias;
}

std::vector<Dims> matrices_of(const CaseLine& line) {
  auto shapes = shapes_of(line, 2, 2, "128x768:768x64");
  if (shapes[0].size() != 2 || shapes[1].size() != 2 || shapes[0][1] != shapes[1][0])
    refuse("the shapes must be MxK:KxN");
  return shapes;
}

// FWD_B and BWD_WB have a bias. With --bia-dt, as newer benchdnn has it, any direction can.
void read_layer(CaseLine& line, Problem& problem, const Descriptor& shape, const Dims& weights) {
  const auto direction = read_direction(line, problem, "FWD_B FWD_D FWD_I BWD_D BWD_W BWD_WB");
  problem.channels = shape.output_channels;
  read_weighted(line, problem, joined({shape.batch, shape.input_channels}, shape.input), weights,
                joined({shape.batch, shape.output_channels}, shape.output));
  auto bias = line.choice("bia-dt", "undef " + data_type_names());
  if (bias == "undef" && direction.ends_with('B')) bias = "f32";
  if (bias != "undef" && !problem.data_gradient)
    problem.bias = tensor({shape.output_channels}, bias, "a");
}

std::string parse_convolution(CaseLine& line, Problem& problem, std::string_view algorithm_names) {
  const auto& primitive = primitive_named(problem.kind);
  const auto shape =
      descriptor_of(line, {"g mb ic i* oc o* k* s* p* d*", {}, primitive.is_transposed});
  Dims weights{shape.output_channels, shape.input_channels};
  if (const auto groups = shape.groups; groups > 0) {
    if (weights[0] % groups != 0 || weights[1] % groups != 0) refuse("g must divide ic and oc");
    weights = {groups, weights[0] / groups, weights[1] / groups};
  }
  read_layer(line, problem, shape, joined(weights, shape.window.kernel));
  const auto prefix = std::string(primitive.library_name) + "_";
  auto algorithms = prefixed(prefix, algorithm_names);
  algorithms["wino"] = prefix + "winograd";
  problem.algorithm = read_algorithm(line, algorithms, "direct");
  problem.window = shape.window;
  return shape.text;
}

void add_weighted(LineWriter& line) {
  const auto& source = line.memory("src");
  const auto& destination = line.memory("dst");
  // A fused depthwise layer writes the destination, and its post-op names that type.
  const auto& result = line.memory(line.record.find("src_fused") != nullptr ? "src_fused" : "dst");
  line.add("dt", fmt::format("{}:{}:{}", source.type, line.memory("wei").type, result.type));
  const auto unless_strided = [](const Memory& each, const std::string& layout) {
    return each.strides.empty() ? layout : "any";
  };
  line.add("stag", unless_strided(source, source.layout_or_any()));
  line.add("wtag", unless_strided(line.memory("wei"), weights_layout(line)));
  line.add("dtag", unless_strided(destination, destination.layout_or_any()));
}

void add_layer(LineWriter& line) {
  const auto* bias = line.record.find("bia");
  const bool trains = line.record.propagation == "forward_training";
  const bool implied = bias != nullptr && (trains || line.record.propagation == "backward_weights");
  line.add_direction();
  if (implied) line.add("dir", trains ? "FWD_B" : "BWD_WB");
  if (bias != nullptr && !(implied && bias->type == "f32")) line.add("bia-dt", bias->type);
  add_weighted(line);
}

void add_convolution(LineWriter& line) {
  auto& record = line.record;
  // Early logs print g1 also for weights without groups.
  if (record.is_first_era && record.rank("wei") == record.rank("src"))
    record.problem = util::replace_all(record.problem, "_g1ic", "_ic");
  if (util::contains(record.implementation, "1x1") && util::contains(record.implementation, "dw") &&
      !util::contains(record.attributes, "dw"))
    throw verbose::Unreplayable("the log does not describe its fused depthwise layer");
  add_layer(line);
  line.add("alg", line.auxiliary("alg"));
}

Signature convolution_signature() {
  return {.forward = "$prop $alg src weights bias convolved",
          .backward = "$alg diff_src weights diff_dst",
          .last = "$strides $dilation $pads",
          .backward_weights = "$alg src diff_weights diff_bias diff_dst"};
}

}  // namespace upgate::cases::primitives
