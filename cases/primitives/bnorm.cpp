#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::bnorm {

std::string parse(CaseLine& line, Problem& problem) {
  auto shape = descriptor_of(line, {"mb ic i*", {{"eps", usual_epsilon}}});
  read_normalization(line, problem, source_of(shape), "GCHRA");
  problem.epsilon = static_cast<float>(shape.extras["eps"]);
  return shape.text;
}

Primitive record() {
  return {.name = "bnorm",
          .library_name = "batch_normalization",
          .parse = parse,
          .from_log = normalization_from_log,
          .signature = normalization_signature(),
          .suite = {unary_sets, R"(
set batch = mb{mb}ic{c}{spatial} | mb{mb}ic{c}{spatial} | --tag=ab mb{2|9}ic{c}
60 bnorm: --bnorm --dir={FWD_D|FWD_I} --dt={float} --tag={tag} --flags={|CH|GCH|C|H|G|CHR|GCHR} --inplace={false|false|true} {batch}
10 bnorm.int8: --bnorm --dir=FWD_I --dt=s8 --tag=axb --flags={G|GCH|GCHR} mb{mb}ic{c}ih3
10 bnorm.post-ops: --bnorm --dir=FWD_I --tag={tag} --flags=GCH --attr-post-ops={relu|relu:0.5} {batch}
45 bnorm.back: --bnorm --dt={float} --tag={tag} {--dir=BWD_D|--dir=BWD_D --flags=G|--dir=BWD_DW --flags=C|--dir=BWD_DW --flags=GCH|--dir=BWD_DW --flags=CH|--dir=BWD_DW --flags=CHR|--dir=BWD_DW --flags=CH} {batch}
)"},
          .ranges = {6, images(), {image_layouts, image_ranges, R"(
--dir={direction} --dt={type} --flags={flags} --inplace={in place}
direction ~ FWD_D FWD_I BWD_D BWD_DW
type = f32 bf16 f16 s8
flags ~ none CH C H G GCH CHR GCHR CHA
in place = false true
activation = none relu relu:0.5
spatial axes ~ 0..3
)"}}};
}

}  // namespace upgate::cases::primitives::bnorm
