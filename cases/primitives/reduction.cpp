#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::reduction {

std::string parse(CaseLine& line, Problem& problem) {
  const auto shapes = whole_and_part(line, "8x64x28x28:8x64x1x1", "it is reduced");
  const auto types = read_side_types(line);
  problem.sources = {tensor(shapes[0], types[0], line.tag("stag", "abx"))};
  problem.destination = tensor(shapes[1], types[1], line.tag("dtag", "any"));
  constexpr auto algorithms =
      "sum max min mul mean norm_lp_max norm_lp_sum norm_lp_power_p_max norm_lp_power_p_sum";
  problem.algorithm = read_algorithm(line, prefixed("reduction_", algorithms), "sum");
  problem.alpha = line.number("p", 1);
  problem.epsilon = line.number("eps", 0);
  return dims_text(shapes);
}

std::string from_log(LineWriter& line) {
  line.add_sides(line.memory("src").short_layout(), line.memory("dst").layout_or_any());
  const auto parts = verbose::cut_before(line.auxiliary("alg"), "p:");
  if (parts.size() != 2) verbose::refuse_as_damaged();
  line.add("alg", parts[0]);
  if (const auto epsilon = line.auxiliary("eps"); util::contains(parts[0], "norm")) {
    line.add("p", parts[1].substr(2));
    line.add("eps", epsilon);
  }
  return line.record.problem;
}

Primitive record() {
  return {.name = "reduction",
          .parse = parse,
          .from_log = from_log,
          .signature = {"$alg src dst $alpha $epsilon"},
          .suite = {unary_sets, R"(
set reduced = {mb}x{c}x3x5:{mb}x{c}x1x1 | {mb}x{c}x3x5:1x{c}x1x1 | {mb}x{3|16|35}x19:{mb}x1x19 | {mb}x{c}x37:{mb}x{c}x1 | --stag=ab 5x{c}:1x1
45 reduction: --reduction --stag={tag} --alg={sum|mean|max|min|mul} {reduced}
12 reduction.norms: --reduction --alg=norm_lp_{max|sum|power_p_max|power_p_sum} --p={1|2} --eps=0.5 {reduced}
18 reduction.types: --reduction {--sdt=bf16 --ddt=bf16|--sdt=bf16|--sdt=s8 --ddt=s32|--sdt=u8|--sdt=f16 --ddt=f16} --stag={abx|axb}
  --alg={sum|mean|max} --attr-post-ops={||relu|sum} {reduced}
)"},
          .ranges = {4, tensors(), {tensor_ranges, sum_ranges, post_op_ranges, R"(
--sdt={type} --ddt={destination type} --stag={layout} --dtag={destination layout} --alg={algorithm} --p={power}
type = f32 s8 u8 bf16 f16
destination type = same f32 s32
layout ~ plain channels-last permuted blocked-8 blocked-16
destination layout = any same plain
algorithm ~ sum mean max min norm_lp_sum norm_lp_power_p_max
power ~ 1 2
second shape ~ scalar batch channels last batch+channels batch+channels+depth+height batch+depth+height+last
  channels+depth+height+last
)"}}};
}

}  // namespace upgate::cases::primitives::reduction
