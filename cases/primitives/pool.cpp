#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::pool {

std::string parse(CaseLine& line, Problem& problem) {
  const auto shape = descriptor_of(line, {"mb ic i* o* k* s* p* d*"});
  read_direction(line, problem);
  const auto types = line.types("dt", 2);
  problem.sources = {tensor(source_of(shape), types[0], line.tag("tag", "abx"))};
  problem.destination = tensor(destination_of(shape), types[1], line.tag("dtag", "any"));
  problem.algorithm = read_algorithm(line,
                                     {{"max", "pooling_max"},
                                      {"avg_np", "pooling_avg_exclude_padding"},
                                      {"avg_p", "pooling_avg_include_padding"}},
                                     "max");
  problem.window = shape.window;
  return shape.text;
}

std::string from_log(LineWriter& line) {
  add_data(line);
  add_both_types(line);
  auto descriptor = line.record.descriptor();
  add_destination_layout(line, descriptor);
  line.add("alg", line.auxiliary("alg"));
  return descriptor;
}

Primitive record() {
  return {.name = "pool",
          .library_name = "pooling",
          .parse = parse,
          .respell = respell_configuration,
          .own_option = "dtag",
          .from_log = from_log,
          .signature = {"$prop $alg src dst", "$alg diff_src diff_dst",
                        "$strides $kernel $dilation $pads"},
          .suite = {unary_sets, R"(
set window = iw{5|16|37}kw{1|2|3}sw{1|2|3}pw0 | iw{4|21}kw{3|5}sw{1|2}pw{1|2} | ih{1|6|9}kh3sh{1|2}ph1 | ih{4|7}kh2sh2ph0
  | ih7kh7ph0 | ih{6oh3|8oh4}kh3sh2ph0 | ih8kh3dh1ph{0|1} | ih5iw12kh1kw3sh2sw1ph0pw1 | id{3|4}kd{2|3}sd{1|2}pd{0|1}
  | ih17kh17ph0 | iw{9|20}kw{1|2}sw{3|4}pw0
set pool = --alg={max|avg_np|avg_p} mb{mb}ic{c}{window}
80 pool: --pool --dir={FWD_D|FWD_I} --dt={float} --tag={tag} {pool}
25 pool.int8: --pool --dir=FWD_I --dt={s8|u8|s32} --tag=axb {pool}
15 pool.post-ops: --pool --dir=FWD_I --dt={f32|u8} --tag=axb --attr-post-ops={relu|add:f32:per_oc|mul:f32:per_tensor} {pool}
55 pool.back: --pool --dir=BWD_D --dt={float} --tag={tag} {pool}
)"},
          .ranges = {10, windows(), {image_layouts, image_ranges, window_ranges, post_op_ranges, R"(
--dir={direction} --dt={type}:{destination type} --alg={algorithm}
direction ~ FWD_D FWD_I BWD_D
type = f32 u8 s8 s32 bf16 f16
destination type = same f32 u8
algorithm ~ max avg_np avg_p
padding ~ none same full
)"}}};
}

}  // namespace upgate::cases::primitives::pool
