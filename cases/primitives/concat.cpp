#include "cases/families/combining.hpp"

namespace upgate::cases::primitives::concat {

std::string parse(CaseLine& line, Problem& problem) {
  constexpr std::size_t most_sources = 512;
  const auto shapes = shapes_of(line, 2, most_sources, "8x16x28x28:8x48x28x28");
  const auto types = read_side_types(line);
  const auto tags = line.tags("stag", shapes.size(), "abx");
  const auto destination_tag = line.tag("dtag", "undef");
  const int axis = problem.axis = line.integer("axis", 1, static_cast<int>(shapes[0].size()) - 1);
  auto whole = shapes[0];
  whole[axis] = 0;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    problem.sources.push_back(tensor(shapes[i], types[0], tags[i]));
    if (shapes[i].size() != whole.size() ||
        masked(shapes[i], ~(1 << axis)) != masked(whole, ~(1 << axis)))
      refuse("the shapes may differ only along the axis");
    whole[axis] += shapes[i][axis];
  }
  problem.destination = tensor(whole, types[1], destination_tag);
  return dims_text(shapes);
}

void finish(Problem& problem) {
  if (!problem.post_ops.empty()) refuse("--concat takes no --attr-post-ops");
}

std::string from_log(LineWriter& line) {
  add_parts(line);
  line.add("axis", line.auxiliary("axis", "1"));
  if (line.auxiliary("num").empty()) return line.record.shapes[0];
  line.note("early logs name only a concat's result, so its parts are equal in channels");
  auto whole = parse_dims_list(line.record.problem).front();
  if (whole.size() < 2) verbose::refuse_as_damaged();
  std::vector parts(source_count(line), whole);
  for (auto left = std::ssize(parts); auto& each : parts) {
    each[1] = whole[1] / left--;
    whole[1] -= each[1];
  }
  return dims_text(parts);
}

// All parts but the first have one length.
Shape write_shape(const Point& point) {
  const auto axis = chosen_axis(point);
  std::vector<Dims> shapes{tensor_sizes(point)};
  auto other = shapes[0];
  other[axis] = point.number("other length");
  shapes.resize(point.number("parts"), other);
  const auto length = shapes[0][axis] + (std::ssize(shapes) - 1) * other[axis];
  return {fmt::format("--axis={} {}", axis, dims_text(shapes)), other.size(),
          tensors().write(point).elements * static_cast<double>(length) /
              static_cast<double>(shapes[0][axis])};
}

void read_shape(const Problem& problem, Point& point) {
  tensors().read(problem, point);
  point.set("parts", std::ssize(problem.sources));
  point.set("other length", problem.sources[1].dims[problem.axis]);
}

Primitive record() {
  return {.name = "concat",
          .parse = parse,
          .finish = finish,
          .from_log = from_log,
          .signature = {"dst $axis $parts"},
          .scales_parts = true,
          .suite = {combining_sets, R"(
set joint = --axis=1 {image}:{n}x{1|8|16|19}x{h}x{w} | --axis=1 {image}:{image}:{n}x16x{h}x{w} | --axis=0 {image}:2x{c}x{h}x{w}
  | --axis=2 {image}:{n}x{c}x2x{w} | --axis=3 {image}:{n}x{c}x{h}x7 | --stag=ab --axis=1 {n}x{c}:{n}x5
50 concat: --concat --sdt={type} --ddt={type} --stag={tag} --dtag={undef|undef|abx|axb} {joint}
4 concat.scales: --concat --sdt={f32|s8} --stag={abx|axb} --attr-scales=msrc0:common:1.5{|+msrc1:common:0.25} {joint}
10 concat.types: --concat --sdt={f32|s8|bf16} --ddt={f32|u8} --stag={abx|axb} {joint}
)"},
          .ranges = {4, {write_shape, read_shape}, {combining_ranges, tensor_ranges, R"(
--sdt={type} --ddt={destination type} --stag={layout} --dtag={destination layout} --attr-scales={scales}
axis ~ last second first third
scales = none msrc0:common:1.5
parts = 2..40
other length ~ 1..512
)"}}};
}

}  // namespace upgate::cases::primitives::concat
