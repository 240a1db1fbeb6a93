#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::shuffle {

std::string parse(CaseLine& line, Problem& problem) {
  const auto dims = shape_of(line);
  read_same_shape(line, problem, dims);
  problem.axis = line.integer("axis", 1, static_cast<int>(dims.size()) - 1);
  problem.group = line.integer("group", 1, static_cast<int>(dims[problem.axis]));
  if (problem.group == 0 || dims[problem.axis] % problem.group != 0)
    refuse("--group must divide the size of the axis");
  return dims_text({dims});
}

std::string from_log(LineWriter& line) {
  add_data(line);
  line.add("axis", line.auxiliary("axis"));
  line.add("group", line.auxiliary("group", line.auxiliary("group_size")));
  return line.record.dims();
}

// The feature of the shuffled axis counts its groups.
Shape write_shape(const Point& point) {
  auto dims = tensor_sizes(point);
  const auto group = point.number("group");
  dims[chosen_axis(point)] *= group;
  return {fmt::format("--axis={} --group={} {}", chosen_axis(point), group, dims_text({dims})),
          dims.size(), tensors().write(point).elements * static_cast<double>(group)};
}

void read_shape(const Problem& problem, Point& point) {
  auto groups = problem;
  groups.sources[0].dims[problem.axis] /= problem.group;
  tensors().read(groups, point);
  point.set("group", problem.group);
}

Primitive record() {
  return {.name = "shuffle",
          .parse = parse,
          .from_log = from_log,
          .signature = {"$prop src dst", "diff_src diff_dst", "$axis $group"},
          .suite = {unary_sets, R"(
set mix = --group={2|3|4} {mb}x{12|24|48}x{1|3}x{2|5} | --group={2|8} {mb}x{16|32}x7 | --axis=2 --group={2|3} {mb}x{c}x6x3
30 shuffle: --shuffle --dir={FWD_D|FWD_D|BWD_D} --dt={f32|f32|bf16|u8} --tag={tag} {mix}
)"},
          .ranges = {2, {write_shape, read_shape}, {tensor_ranges, R"(
--dir={direction} --dt={type} --tag={layout}
direction ~ FWD_D BWD_D
type = f32 bf16 u8
layout ~ plain channels-last blocked-8 blocked-16
axis ~ last second first third
group ~ 1..16
)"}}};
}

}  // namespace upgate::cases::primitives::shuffle
