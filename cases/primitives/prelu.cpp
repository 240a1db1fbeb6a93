#include "cases/families/combining.hpp"

namespace upgate::cases::primitives::prelu {

std::string parse(CaseLine& line, Problem& problem) {
  const auto shapes = whole_and_part(line, "8x64x28x28:1x64x1x1", "slopes are shared");
  read_direction(line, problem, "FWD_D FWD_I BWD_DW");
  const auto types = line.types("sdt", 2, "f32:f32");
  const auto tags = line.tags("stag", 2, "abx:any");
  problem.sources = {tensor(shapes[0], types[0], tags[0]), tensor(shapes[1], types[1], tags[1])};
  problem.destination = problem.sources[0];
  return dims_text(shapes);
}

std::string from_log(LineWriter& line) {
  // Before 2.3, the shape of the slopes is missing.
  if (!util::contains(line.record.problem, ":")) throw verbose::Unreplayable(verbose::lacks_sizes);
  line.add_direction();
  line.add("sdt", line.memory("src").type + ":" + line.memory("wei").type);
  line.add("stag", line.memory("src").short_layout() + ":" + line.memory("wei").layout_or_any());
  return line.record.problem;
}

Primitive record() {
  return {.name = "prelu",
          .parse = parse,
          .from_log = from_log,
          .name_tensors = [](auto& problem, auto& tensors) { tensors["wei"] = problem.sources[1]; },
          .signature = {"$prop src weights dst", "src weights diff_src diff_weights diff_dst"},
          .suite = {combining_sets, R"(
set slopes = {image} | 1x{c}x1x1 | 1x{c}x1x1 | 1x1x1x1 | 1x{c}x{h}x{w}
25 prelu: --prelu --sdt={f32:f32|f32:f32|bf16:bf16|bf16:f32} --stag={tag}:{tag} {image}:{slopes}
25 prelu.back: --prelu --dir=BWD_DW --stag={tag}:{tag} {image}:{slopes}
)"},
          .ranges = {2, tensors(), {tensor_ranges, R"(
--dir={direction} --sdt={type}:{second type} --stag={layout}:{second layout}
direction ~ FWD_D FWD_I BWD_DW
type = f32 s8 bf16 f16
second type = same f32
layout ~ plain channels-last blocked-8 blocked-16
second layout = same plain any
second shape ~ scalar channels full channels+depth+height+last last
)"}}};
}

}  // namespace upgate::cases::primitives::prelu
