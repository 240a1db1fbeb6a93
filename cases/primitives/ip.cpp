#include "cases/families/weighted.hpp"

namespace upgate::cases::primitives::ip {

std::string parse(CaseLine& line, Problem& problem) {
  const auto shape = descriptor_of(line, {"mb ic i* oc"});
  read_layer(line, problem, shape,
             joined({shape.output_channels, shape.input_channels}, shape.input));
  return shape.text;
}

std::string from_log(LineWriter& line) {
  add_layer(line);
  // Early logs fold the spatial dimensions into ic.
  const bool is_folded = line.record.rank("src") > 2 && !util::contains(line.record.problem, "iw");
  if (!is_folded) return line.record.descriptor();
  line.note("an inner product's spatial dimensions are folded into its channels");
  for (const auto* option : {"stag", "wtag"}) line.add(option, "any");
  return line.record.problem;
}

Primitive record() {
  return {.name = "ip",
          .library_name = "inner_product",
          .parse = parse,
          .respell = respell_configuration,
          .from_log = from_log,
          .signature = {.forward = "$prop src weights bias dst",
                        .backward = "diff_src weights diff_dst",
                        .backward_weights = "src diff_weights diff_bias diff_dst"},
          .also_builds = "MATMUL",
          .has_weights = true,
          .suite = {weighted_sets, R"(
set flat = mb{1|2|7|16|33}ic{1|3|16|17|64|131}oc{1|5|16|31|64|100}
set deep = mb{1|3}ic{3|16|19}oc{5|32}{iw3|ih1|ih2|ih2iw5|id2}
set product = {flat} | {flat} | {deep}
set order = --stag=any | --stag=abx --wtag=abx --dtag=ab | --stag=axb --wtag={any|axb|xba} --dtag=ab
50 ip: --ip --dir={FWD_B|FWD_I} {order} {product}
30 ip.post-ops: --ip --dtag=ab --attr-post-ops={fused} {product}
15 ip.half: --ip --dt={half} {order} {product}
35 ip.int8: --ip --dt={int8} {scales} --attr-post-ops={||relu|sum} {product}
45 ip.back: --ip --dir={BWD_D|BWD_W|BWD_WB} --dt={f32|f32|bf16} {order} {product}
16 ip.long: --ip --dir={direction} --dt={f32|f32|bf16} {mb1ic2051oc40|mb4ic1024oc17|mb3ic16oc1030|mb300ic20oc24|mb70ic130oc70}
)"},
          .ranges = {10, images(), {layer_ranges, sum_ranges, post_op_ranges, image_ranges, R"(
--stag={layout} --wtag={weights layout} --dtag=ab
layout = plain channels-last any
weights layout = any plain channels-last hwio
spatial axes = 0..3
)"}}};
}

}  // namespace upgate::cases::primitives::ip
