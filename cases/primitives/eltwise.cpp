#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::eltwise {

std::string parse(CaseLine& line, Problem& problem) {
  const auto dims = batched_shape_of(line);
  read_same_shape(line, problem, dims);
  auto algorithms = prefixed("eltwise_", eltwise_algorithms);
  for (const auto& name : util::words("clip_v2 elu exp logistic relu sqrt tanh"))
    algorithms[name + "_dst"] = "eltwise_" + name + "_use_dst_for_bwd";
  problem.algorithm = read_algorithm(line, algorithms, "relu");
  problem.alpha = line.number("alpha", 0);
  problem.beta = line.number("beta", 0);
  read_in_place(line, problem);
  return dims_text({dims});
}

void respell(Respelling& line) {
  auto& options = line.options;
  const auto value = [&](const char* name) { return options[name].empty() ? "0" : options[name]; };
  const auto curve = line.renamed({options["alg"], value("alpha"), value("beta")});
  if (!curve) return;
  options["alg"] = curve->name;
  options["alpha"] = curve->alpha;
  options["beta"] = curve->beta;
}

std::string from_log(LineWriter& line) {
  add_data(line);
  // 1.0 logs the parameters in the field of the algorithm.
  auto parts = util::split(line.auxiliary("alg"), ':');
  if (parts.size() != 3)
    parts = {parts[0], line.auxiliary("alpha", "0"), line.auxiliary("beta", "0")};
  const auto [name, alpha, beta] = verbose::logged_curve({parts[0], parts[1], parts[2]});
  line.add("alg", name);
  line.add("alpha", alpha);
  line.add("beta", beta);
  return line.record.dims();
}

Primitive record() {
  return {.name = "eltwise",
          .parse = parse,
          .respell = respell,
          .from_log = from_log,
          .signature = {"$prop $alg src dst", "$alg diff_src diff_dst data", "$alpha $beta"},
          .suite = {unary_sets, R"(
# Of two values for one option, the later counts.
set dims = --tag={ab|ba} {mb}x{c} | {mb}x{c}x{1|13} | {mb}x{c}x{1|3}x{1|5} | {mb}x{c}x2x1x3
set curve = relu | relu --alpha=0.25 | tanh | elu --alpha=0.5 | square | abs | sqrt | linear --alpha=0.5 --beta=2
  | soft_relu --alpha=1 | logistic | exp | gelu_tanh | gelu_erf | swish --alpha=1 | log | clip --alpha=-1 --beta=2
  | clip_v2 --alpha=-1 --beta=2 | pow --alpha=2 --beta=1.5 | mish | hardswish --alpha=0.16666667 --beta=0.5
  | hardsigmoid --alpha=0.25 --beta=0.5
84 eltwise: --eltwise --dt={float} --tag={tag} --alg={curve} --inplace={false|false|true} {dims}
21 eltwise.flat: --eltwise --alg={curve} {1|15|257|4099}
21 eltwise.large: --eltwise --dir=FWD_I --alg={curve} --data=large 515
21 eltwise.tiny: --eltwise --dir=FWD_I --alg={curve} --data=tiny 515
1 eltwise.serving: --eltwise --dir=FWD_I --alg=elu --alpha=0.5 --callers=3 20011
12 eltwise.int: --eltwise --dir=FWD_I --dt={s8|u8|s32} --tag={abx|axb} --alg={relu|linear --alpha=2 --beta=1} {dims}
8 eltwise.post-ops: --eltwise --dir=FWD_I --tag={abx|axb} --alg={relu|round} --attr-post-ops={|add:f32:per_oc|mul:f32:per_tensor} {image}
42 eltwise.back: --eltwise --dir=BWD_D --dt={float} --tag={tag} --alg={curve} {dims}
12 eltwise.back.dst: --eltwise --dir=BWD_D --alg={relu_dst|tanh_dst|elu_dst --alpha=0.5|sqrt_dst|logistic_dst|exp_dst} {dims}
)"},
          .ranges = {8, tensors(), {tensor_ranges, R"(
--dir={direction} --dt={type} --tag={layout} --alg={algorithm} --alpha={alpha} --beta={beta} --inplace={in place}
direction ~ FWD_D FWD_I BWD_D
type = f32 bf16 f16 s8 u8 s32
layout ~ plain channels-last permuted blocked-8 blocked-16
algorithm ~ relu tanh elu square abs sqrt linear soft_relu logistic exp gelu_tanh gelu_erf swish log clip clip_v2 pow
  mish hardswish hardsigmoid round relu_dst tanh_dst logistic_dst exp_dst
alpha ~ 0 0.25 1 2
beta ~ 0 0.5 2
in place = false true
binary post-op = none add mul
post-op mask ~ common per_oc per_tensor
post-op type ~ f32 s8
)"}}};
}

}  // namespace upgate::cases::primitives::eltwise
