#include "cases/families/combining.hpp"
#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::reorder {

std::string parse(CaseLine& line, Problem& problem) {
  const auto dims = shape_of(line);
  const auto types = read_side_types(line);
  set_unary(problem, dims, types, {line.tag("stag", "abx"), line.tag("dtag", "abx")});
  read_strides(line, {problem.sources.data(), &problem.destination});
  const int mask = line.integer("runtime-dim-mask", 0, (1 << 12) - 1);
  problem.run_time = {.source = run_time_axes(problem.sources[0], mask),
                      .destination = run_time_axes(problem.destination, mask)};
  return dims_text({dims});
}

// The --alg=ref of older releases only chose how benchdnn checks the result.
void respell(Respelling& line) {
  line.set("runtime-dim-mask", line.extract("runtime_dim_mask"), "runtime_dim_mask");
  if (auto& value = line.options["alg"]; util::lower(value).starts_with("ref")) value.clear();
}

std::string from_log(LineWriter& line) {
  const auto layout = [&](const char* name) {
    return line.memory(name).strides.empty() ? line.memory(name).layout() : "abx";
  };
  line.add_sides(layout("src"), layout("dst"));
  line.add_strides({"src", "dst"});
  line.add("runtime-dim-mask", line.auxiliary("runtime-dim-mask", "0"));
  if (line.memory("src").has_extra || line.memory("dst").has_extra)
    line.note("reorders of int8 weights run without computing their compensation");
  for (auto& memory : line.record.memories) memory.has_extra = false;  // that note covers both
  return line.record.dims();
}

Primitive record() {
  return {.name = "reorder",
          .parse = parse,
          .respell = respell,
          .from_log = from_log,
          .signature = {"src $engine dst"},
          .quantises = true,
          .suite = {combining_sets, R"(
70 reorder: --reorder --stag={tag} --dtag={other} {dims}
70 reorder.types: --reorder --sdt={type} --ddt={f32|bf16|f16|s8|u8|s32} --stag={tag} --dtag={other} {dims}
30 reorder.transposed: --reorder --sdt={type} --ddt={type} --stag={ab|ba} --dtag={ab|ba} {1|7|8|16|33|64}x{1|3|8|16|65}
8 reorder.large: --reorder --sdt={f32|bf16|u8} --ddt={f32|s8} --dtag={acb|aBc16b|cba} {2x67x300|1x520x33|3x2x4099}
15 reorder.orders: --reorder --stag={abcd|acbd|abdc|cdba} --dtag={acbd|bacd|dcab|bcda} {image}
set filter = {1|16|19|32}x{3|8|16|35}x{1|3}x{1|3}
set blocks = ABcd8b8a | ABcd16b16a | ABcd16a16b | Acdb16a | ABcd4b16a4b | ABcd8b16a2b | cdba
30 reorder.weights: --reorder --ddt={f32|f32|s8|bf16} --stag={abcd|cdba} --dtag={blocks} {filter}
10 reorder.weights.back: --reorder --stag={blocks} --dtag=abcd {filter}
40 reorder.scales: --reorder {--ddt=s8|--ddt=u8|--sdt=s8|--sdt=u8|--sdt=s32 --ddt=u8} --stag={tag} --dtag={other}
  --attr-scales={src:common:0.5|dst:common:0.125|src:per_dim_1|dst:per_dim_1|src:per_dim_0|dst:per_dim_01} {image}
15 reorder.zero-points: --reorder {--ddt=u8 --attr-zero-points=dst:common:9|--sdt=u8 --attr-zero-points=src:common:100}
  --stag={tag} --dtag={other} --attr-scales={|src:common:0.5} {image}
10 reorder.sum: --reorder --stag={tag} --dtag={other} --attr-post-ops=sum:{1|0.5} {image}
set few_bits = s4 | u4 | f8_e4m3 | f8_e5m2 | f4_e2m1
set conversion = --ddt={few_bits} | --sdt={few_bits}
20 reorder.few-bits: --reorder {conversion} --stag={ab|ba} --dtag={ab|ba} {2|16|64}x{8|32|66}
6 reorder.groups: --reorder --sdt={s8|u8|s4} --stag=ab --dtag={ab|ba} --attr-scales=src:per_tensor:{f32|bf16}:32x1 {64|96}x16
4 reorder.run-time: --reorder --ddt={f32|s8} --dtag=axb --runtime-dim-mask={1|15} {image}
1 reorder.serving: --reorder --dtag=aBx16b --callers=3 2x35x19x19

# Views into larger tensors, on either side or on both.
set gap = 1+1 | 1+2 | 1*2 | 2+3 | 2*2 | 0*2
set gaps = {gap}: | :{gap} | {gap}:{gap} | {gap}:{gap} | {gap}:1+5
40 reorder.strided: --reorder --stag={ab|ab|ba} --dtag={ab|ab|ba} --gaps={gaps} {1|2|3|16|33}x{1|2|5|16|40}
40 reorder.strided.nd: --reorder --sdt={f32|f32|bf16|s8} --ddt={f32|f32|f32|u8} --stag={abx|abx|axb} --dtag={abx|abx|axb} --gaps={gaps} {dims}
)"},
          .ranges = {20, tensors(), {combining_ranges, tensor_ranges, R"(
--sdt={type} --ddt={destination type} --stag={layout} --dtag={destination layout}
--attr-scales={scales} --attr-zero-points={zero points}
gap = none rows planes outermost elements
destination gap = none rows planes outermost elements
scales = none src:common:0.5 dst:common:0.125 src:per_dim_0 src:per_dim_1 dst:per_dim_1
zero points = none src:common:100 dst:common:9
sum = none sum sum:0.5
)"}}};
}

}  // namespace upgate::cases::primitives::reorder
