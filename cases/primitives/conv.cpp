#include "cases/families/weighted.hpp"

namespace upgate::cases::primitives::conv {

std::string parse(CaseLine& line, Problem& problem) {
  auto descriptor = parse_convolution(line, problem, "direct auto");
  read_strides(line, {problem.sources.data(), &problem.weights, &problem.destination});
  return descriptor;
}

std::string from_log(LineWriter& line) {
  add_convolution(line);
  line.add_strides({"src", "wei", "dst"});
  return line.record.descriptor();
}

void name_tensors(const Problem& problem, NamedTensors& tensors) {
  const auto fused = std::ranges::find(problem.post_ops, "dw", &PostOp::algorithm);
  if (fused == problem.post_ops.end()) return;
  tensors["src_fused"] = {.type = problem.destination.type, .tag = "any"};
  tensors["wei_fused"] = {.type = problem.weights.type, .tag = "any"};
  tensors["bia_fused"] = {.type = "f32", .tag = "any"};
  tensors["dst"].type = fused->operand.type;
}

Primitive record() {
  return {.name = "conv",
          .library_name = "convolution",
          .parse = parse,
          .respell = respell_configuration,
          .from_log = from_log,
          .name_tensors = name_tensors,
          .signature = convolution_signature(),
          .also_builds = "INNER_PRODUCT MATMUL",
          .has_weights = true,
          .fuses_depthwise = true,
          .lays_out_post_operand = true,
          .suite = {weighted_sets, R"(
set line = iw{5|8|13|29|67}kw{1|2|3|5}sw{1|1|2|3}pw0 | iw{1|4|17|130}kw3sw{1|2}pw1 | iw{9|31}kw3dw{1|3}pw{0|2}
  | iw{7|20}kw7pw3 | iw{64|200|256}kw1sw{1|2}pw0
set square = ih{1|3|7|10}kh1sh{1|2}ph0 | ih{1|2|5|9}kh3sh{1|2}ph1 | ih{5|8}kh{2|3|5}sh{1|2|3}ph0
  | ih{7|9}kh3dh{1|2}ph{0|2} | ih{8|11}kh7sh2ph3 | ih{6|8}oh{3|4}kh3sh2ph0
  | ih{3|5}iw{4|21|37}kh{1|3}kw{1|3}sh{1|2}sw{1|2}ph0pw0 | ih{1|4}iw9kh1kw7ph0pw3 | ih9iw{1|4}kh7kw1ph3pw0
set cube = id{1|3|4}kd1sd{1|2}pd0 | id{2|4}kd3sd{1|2}pd1 | id{3|5}ih2iw7kd{2|3}kh1kw3sd{1|2}pd0ph0pw1 | id5kd2dd1pd0
set window = {line} | {square} | {square} | {cube}
set zeros = --attr-zero-points={src:common:3|src:common:1+dst:common:2|dst:common:-4|src:per_dim_1|dst:per_dim_1}

150 conv: --conv --dir={FWD_B|FWD_I} {layout} {channels}{window}
30 conv.blocked: --conv {--stag=aBx8b --dtag=aBx8b|--stag=aBx16b --dtag=aBx16b} {dense}{window}
90 conv.post-ops: --conv {--stag=any|--stag=axb --dtag=axb|--stag=abx --dtag=abx} --attr-post-ops={fused} {channels}{square}
22 conv.each-curve: --conv --attr-post-ops={curve} mb2ic16oc32ih5kh3ph1
10 conv.dw: --conv {--stag=any|--stag=axb --dtag=axb} --attr-post-ops={relu+|}dw:k3s{1|2}p1{|+relu} mb{1|2}ic{8|16}oc{16|32|64}ih{7|12}kh1
6 conv.alg: --conv --dir=FWD_I --alg={auto|wino} mb{1|2}ic{16|32}oc{16|32}ih{6|9}kh3ph1
45 conv.half: --conv --dt={half} {--stag=any|--stag=axb --dtag=axb} --attr-post-ops={||relu|sum} {channels}{window}
90 conv.int8: --conv --dt={int8} --stag=axb --dtag=axb {scales} --attr-post-ops={||relu|sum+relu} {channels}{window}
8 conv.int8.sum: --conv --dt={u8|s8}:s8:{u8|s8} --stag=axb --dtag=axb {scales} --attr-post-ops=sum:0.5:2 {channels}{square}
25 conv.int8.post-ops: --conv --dt={int8} --stag=axb --dtag=axb {scales} --attr-post-ops={fused} {channels}{square}
45 conv.zero-points: --conv --dt={int8} --stag=axb --dtag=axb {scales} {zeros} {channels}{window}
6 conv.magnitudes: --conv --stag=axb --dtag=axb --data={large|tiny} {channels}{square}
8 conv.modes: --conv --dir={direction} --stag=axb --dtag=axb --attr-fpmath={bf16|tf32} {channels}{square}
2 conv.serving: --conv --stag={abx|axb} --attr-post-ops=relu:0.25 --callers=3 mb1ic24ih12oc32kh3ph1
90 conv.data: --conv --dir=BWD_D {layout} {channels}{window}
90 conv.weights: --conv --dir={BWD_W|BWD_WB} {layout} {channels}{window}
40 conv.back.half: --conv --dir={BWD_D|BWD_WB} --dt={bf16|bf16|f16} {--stag=any|--stag=axb --dtag=axb} {channels}{window}

# Shapes at which kernels change their blocking, or split the work between threads.
set roomy = --stag=any | --stag=axb --dtag=axb | --stag=axb --dtag=axb
set large = mb1ic{130|256|515}oc{16|72}ih{2|4}kh{1ph0|3ph1} | mb1ic{8|32}oc{130|272}ih{3|5}kh{1ph0|3ph1}
  | mb1ic{1|3|4}oc{4|8}ih{28|57}kh{1ph0|3ph1}sh{1|2} | mb{17|33}ic{4|16}oc{8|16}ih{1|3}kh{1ph0|3ph1} | g{c}mb1ic{c}oc{c}ih{14|29}kh{3ph1|5ph2}sh{1|2}
48 conv.large: --conv --dir={direction} --dt={f32|f32|bf16} {roomy} {large}
# Padding wider than the kernel; strides past the kernel; very long kernels.
set odd = iw{3|9}kw{1|3}pw{3|4} | ih{2|4}kh{1|2}ph2 | ih7kh{1|2}sh{3|4}ph0 | ih{12|24}kh1sh2ph0
  | iw{40|70}kw{17|33}sw{1|8}pw{0|16} | iw{2|6}kw3dw{4|7}pw8 | ih3iw8oh3ow{3|5}kh3kw3sh1sw2ph1pw0
70 conv.odd: --conv --dir={direction} {layout} {channels}{odd}
20 conv.odd.int8: --conv --dt={int8} --stag=axb --dtag=axb {scales} --attr-zero-points={|src:common:3} {channels}{odd}
)"},
          .ranges = {30,
                     windows(),
                     {layer_ranges, convolution_ranges, sum_ranges, post_op_ranges, image_ranges,
                      window_ranges, R"(
--attr-fpmath={fpmath}
fpmath = none bf16
)"}}};
}

}  // namespace upgate::cases::primitives::conv
