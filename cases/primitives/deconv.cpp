#include "cases/families/weighted.hpp"

namespace upgate::cases::primitives::deconv {

std::string from_log(LineWriter& line) {
  add_convolution(line);
  return line.record.descriptor();
}

Primitive record() {
  return {
      .name = "deconv",
      .library_name = "deconvolution",
      .parse = [](auto& line, auto& problem) { return parse_convolution(line, problem, "direct"); },
      .respell = respell_configuration,
      .from_log = from_log,
      .signature = convolution_signature(),
      .also_builds = "CONVOLUTION INNER_PRODUCT MATMUL",
      .has_weights = true,
      .is_transposed = true,
      .suite = {weighted_sets, R"(
set spread = iw{1|4|9|33}kw{1|2|3|4}sw{1|2|3}pw0 | iw{3|16}kw{3|4|8}sw{1|2|4}pw1 | ih{1|3|6}kh{1|2|3}sh{1|2}ph0
  | ih{2|5}kh{3|4}sh{1|2}ph1 | ih4oh8kh3sh2ph1 | ih4kh3dh1ph{0|1} | id{1|3}kd{1|2|3}sd{1|2}pd0
60 deconv: --deconv --dir={FWD_B|FWD_D} {layout} --attr-post-ops={|||relu|sum|add:f32:per_oc} {channels}{spread}
15 deconv.half: --deconv --dt={half} --stag=axb --dtag=axb {channels}{spread}
35 deconv.int8: --deconv --dt={int8} --stag=axb --dtag=axb {scales} --attr-zero-points={|||src:common:3+dst:common:1}
  {channels}{spread}
45 deconv.back: --deconv --dir={BWD_D|BWD_W|BWD_WB} {layout} {channels}{spread}
)"},
      .ranges = {10,
                 windows(),
                 {layer_ranges, convolution_ranges, sum_ranges, post_op_ranges, image_ranges,
                  window_ranges}}};
}

}  // namespace upgate::cases::primitives::deconv
