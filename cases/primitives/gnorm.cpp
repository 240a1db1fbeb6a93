#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::gnorm {

std::string parse(CaseLine& line, Problem& problem) {
  auto shape = descriptor_of(line, {"g mb ic i*", {{"eps", usual_epsilon}}});
  if (shape.groups == 0 || shape.input_channels % shape.groups != 0)
    refuse("--gnorm needs a g that divides ic");
  read_normalization(line, problem, source_of(shape), "GCH");
  problem.group = shape.groups;
  problem.epsilon = static_cast<float>(shape.extras["eps"]);
  return shape.text;
}

Primitive record() {
  return {.name = "gnorm",
          .library_name = "group_normalization",
          .parse = parse,
          .from_log = normalization_from_log,
          .signature = normalization_signature("$group"),
          .has_build_option = false,  // up to 3.7, the option refuses the name
          .suite = {unary_sets, R"(
set groups = {g1ic5|g2ic6|g4ic32|g3ic3|g2ic70|g16ic16}mb{mb}{spatial}
30 gnorm: --gnorm --dir={FWD_D|FWD_I} --dt={float} --tag={abx|axb} --flags={|CH|CH|GCH|C} {groups}
6 gnorm.post-ops: --gnorm --dir=FWD_I --tag={abx|axb} --flags=CH --attr-post-ops={swish:1|add:f32:per_oc} {groups}
15 gnorm.back: --gnorm {back} --tag={abx|axb} {groups}
)"},
          .ranges = {4, images(), {image_layouts, R"(
--dir={direction} --dt={type}:{destination type} --flags={flags}
direction ~ FWD_D FWD_I BWD_D BWD_DW
type = f32 bf16 f16 s8
destination type = same f32 u8
flags ~ none CH C GCH
activation = none swish:1
binary post-op = none add mul
post-op mask ~ common per_oc per_tensor
post-op type ~ f32 s8
batch ~ 1..64
groups ~ 1..32
channels ~ 1..64
depth ~ 1..8
height ~ 1..128
width ~ 1..1024
spatial axes ~ 0..3
)"}}};
}

}  // namespace upgate::cases::primitives::gnorm
