#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::lrn {

std::string parse(CaseLine& line, Problem& problem) {
  auto shape = descriptor_of(
      line, {"mb ic i*", {{"ls", 5}, {"alpha", 1. / 8192}, {"beta", 0.75}, {"k", 1}}});
  read_same_shape(line, problem, source_of(shape));
  problem.algorithm = read_algorithm(
      line, {{"ACROSS", "lrn_across_channels"}, {"WITHIN", "lrn_within_channel"}}, "ACROSS");
  constexpr double widest = 1 << 20;
  problem.group = static_cast<std::int64_t>(std::clamp(shape.extras["ls"], 1., widest));
  if (static_cast<double>(problem.group) != shape.extras["ls"])
    refuse("ls needs a whole number from 1 to {}", widest);
  problem.alpha = static_cast<float>(shape.extras["alpha"]);
  problem.beta = static_cast<float>(shape.extras["beta"]);
  problem.epsilon = static_cast<float>(shape.extras["k"]);
  return shape.text;
}

std::string from_log(LineWriter& line) {
  add_data(line);
  line.add("alg", line.auxiliary("alg"));
  return line.record.descriptor();
}

Primitive record() {
  return {.name = "lrn",
          .parse = parse,
          .from_log = from_log,
          .signature = {"$prop $alg src dst", "$alg diff_src diff_dst data",
                        "$group $alpha $beta $epsilon"},
          .suite = {unary_sets, R"(
set response = --tag={tag} --alg={ACROSS|ACROSS|WITHIN} mb{mb}ic{c}ih{1|5|8}ls{3|5|5}alpha0.25{|||beta0.5k2}
30 lrn: --lrn --dir={FWD_D|FWD_I} --dt={f32|f32|bf16} {response}
20 lrn.back: --lrn --dir=BWD_D {response}
)"},
          .ranges = {2, images(), {image_layouts, image_ranges, R"(
--dir={direction} --dt={type} --alg={algorithm}
direction ~ FWD_D FWD_I BWD_D
type = f32 bf16 f16
algorithm ~ ACROSS WITHIN
local size ~ 5 3 1 9
spatial axes ~ 1..3
)"}}};
}

}  // namespace upgate::cases::primitives::lrn
