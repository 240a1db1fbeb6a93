#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::lnorm {

std::string parse(CaseLine& line, Problem& problem) {
  const auto dims = shape_of(line);
  if (dims.size() < 2) refuse("--lnorm needs at least 2 dimensions");
  read_normalization(line, problem, dims, "GCHM");
  const Dims rows(dims.begin(), dims.end() - 1);
  const auto plain = expand_tag("abx", rows.size());
  if (const auto tag = expand_tag(line.take("stat_tag", "any"), rows.size());
      tag != "any" && tag != plain)
    line.keep("stat_tag", problem.statistics_tag = tag);
  if (const auto type = line.type("ss_dt"); type != "f32") problem.scale_type = type;
  problem.epsilon = usual_epsilon;
  return dims_text({dims});
}

std::string from_log(LineWriter& line) {
  add_normalization(line);
  for (const auto* name : {"scale", "shift"}) {
    if (const auto* memory = line.record.find(name)) line.add("ss_dt", memory->type);
  }
  return line.record.dims();
}

void name_tensors(const Problem& problem, NamedTensors& tensors) {
  const auto& dims = problem.sources[0].dims;
  tensors["stats"] = tensor({dims.begin(), dims.end() - 1}, "f32", "abx");
  tensors["scale"] = tensors["shift"] =
      tensor({dims.back()}, problem.scale_type.empty() ? "f32" : problem.scale_type, "a");
}

Primitive record() {
  return {.name = "lnorm",
          .library_name = "layer_normalization",
          .parse = parse,
          .from_log = from_log,
          .name_tensors = name_tensors,
          .signature = normalization_signature("$statistics $scale_type"),
          .channel_axis = ChannelAxis::last,
          .suite = {unary_sets, R"(
set tokens = {1|5}x{1|7|16|33|100} | --tag={abc|bac} {2|3}x{1|4}x{3|16|65} | 2x1x3x{8|19}
40 lnorm: --lnorm --dir={FWD_D|FWD_I} --dt={float} --flags={|CH|CH|GCH|C|H|CM} --inplace={false|false|true} {tokens}
12 lnorm.int8: --lnorm --dir=FWD_I --dt={f32:s8|s8:f32|u8:u8} --flags=CH --attr-scales=src:common:2+dst:common:0.125 {tokens}
8 lnorm.parameters: --lnorm --dir={FWD_D|BWD_DW} --dt={float} --flags=CH {--ss_dt=bf16|--stat_tag=ba} 3x4x{16|65}
6 lnorm.data: --lnorm --dir=FWD_I --flags=CH --data={large|tiny} {tokens}
25 lnorm.back: --lnorm --dt={float} {back} {tokens}
)"},
          .ranges = {6, tensors(), {tensor_ranges, R"(
--dir={direction} --dt={type}:{destination type} --tag={layout} --flags={flags} --inplace={in place} --attr-scales={scales}
direction ~ FWD_D FWD_I BWD_D BWD_DW
type = f32 bf16 f16 s8 u8
destination type = same f32 s8 u8 bf16
layout ~ plain permuted transposed
flags ~ none CH C H GCH G CM
in place = false true
scales = none src:common:2+dst:common:0.125
activation = none relu gelu_erf
binary post-op = none add mul
post-op mask ~ common per_oc per_tensor
post-op type ~ f32 s8
)"}}};
}

}  // namespace upgate::cases::primitives::lnorm
