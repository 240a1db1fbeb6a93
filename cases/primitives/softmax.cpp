#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::softmax {

std::string parse(CaseLine& line, Problem& problem) {
  const auto dims = batched_shape_of(line);
  read_direction(line, problem);
  const auto types = read_side_types(line);
  set_unary(problem, dims, types, {line.tag("stag", "abx"), line.tag("dtag", "any")});
  problem.algorithm = read_algorithm(line,
                                     {{"SOFTMAX", "softmax_accurate"},
                                      {"SOFTMAX_INF_AS_ZERO", softmax_inf_as_zero},
                                      {"LOGSOFTMAX", "softmax_log"}},
                                     "SOFTMAX");
  problem.axis = line.integer("axis", 1, static_cast<int>(dims.size()) - 1);
  read_in_place(line, problem);
  return dims_text({dims});
}

void respell(Respelling& line) {
  respell_side_types(line);
  line.set("stag", line.extract("tag"), "tag");
}

std::string from_log(LineWriter& line) {
  line.add_direction();
  const auto& destination = line.memory("dst");
  line.add_sides(line.memory("src").short_layout(),
                 destination.tag == line.memory("src").tag ? "any" : destination.layout());
  const auto algorithm = line.auxiliary("alg", "SOFTMAX");
  line.add("alg", line.record.primitive == "logsoftmax" ? "LOGSOFTMAX" : algorithm);
  if (line.auxiliary("axis").empty())
    line.note("0.x logs do not name a softmax's axis, so it is 1");
  line.add("axis", line.auxiliary("axis", "1"));
  return line.record.dims();
}

Primitive record() {
  return {.name = "softmax",
          .parse = parse,
          .respell = respell,
          .from_log = from_log,
          .other_log_name = "logsoftmax",
          .signature = {"$prop $alg src dst", "$alg diff_src diff_dst data", "$axis"},
          .suite = {unary_sets, R"(
set rows = --axis=1 {1|2|7}x{1|2|15|16|33|100|1000} | --axis=2 2x3x{1|19|64}
set axes = --stag={tag} --axis={0|1|1|2|3} {image}
45 softmax: --softmax --dir={FWD_D|FWD_I} --alg={SOFTMAX|SOFTMAX|LOGSOFTMAX} --inplace={false|true} {rows}
35 softmax.axes: --softmax --alg={SOFTMAX|LOGSOFTMAX} {axes}
20 softmax.types: --softmax --dir=FWD_I {--sdt=bf16 --ddt=bf16|--sdt=f16 --ddt=f16|--ddt=bf16|--ddt=u8 --attr-scales=dst:common:0.0078125|--attr-post-ops=mul:f32:common} {rows}
30 softmax.data: --softmax --dir=FWD_I {||--sdt=bf16 --ddt=bf16} --alg={SOFTMAX|SOFTMAX|LOGSOFTMAX} --data={large|masked} {rows}
6 softmax.relaxed: --softmax --dir=FWD_I {|--sdt=bf16 --ddt=bf16|--sdt=f16 --ddt=f16} --attr-acc-mode=relaxed {rows}
1 softmax.serving: --softmax --dir=FWD_I --callers=3 64x333
30 softmax.back: --softmax --dir=BWD_D --alg={SOFTMAX|LOGSOFTMAX} {|--sdt=bf16 --ddt=bf16|} {rows}
15 softmax.back.axes: --softmax --dir=BWD_D {axes}
)"},
          .ranges = {6, tensors(), {tensor_ranges, post_op_ranges, R"(
--dir={direction} --sdt={type} --ddt={destination type} --stag={layout} --dtag={destination layout} --alg={algorithm}
--inplace={in place} --attr-scales={scales} --data={data}
direction ~ FWD_D FWD_I BWD_D
type = f32 bf16 f16 s8
destination type = same f32 bf16 u8
layout ~ plain channels-last permuted blocked-8 blocked-16
destination layout = same plain
algorithm ~ SOFTMAX LOGSOFTMAX
axis ~ last second first third
in place = false true
scales = none dst:common:0.0078125
data = usual large masked
)"}}};
}

}  // namespace upgate::cases::primitives::softmax
