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

Primitive record() {
  return {.name = "shuffle",
          .parse = parse,
          .from_log = from_log,
          .signature = {"$prop src dst", "diff_src diff_dst", "$axis $group"},
          .suite = {unary_sets, R"(
set mix = --group={2|3|4} {mb}x{12|24|48}x{1|3}x{2|5} | --group={2|8} {mb}x{16|32}x7 | --axis=2 --group={2|3} {mb}x{c}x6x3
30 shuffle: --shuffle --dir={FWD_D|FWD_D|BWD_D} --dt={f32|f32|bf16|u8} --tag={tag} {mix}
)"}};
}

}  // namespace upgate::cases::primitives::shuffle
