#include "cases/families/combining.hpp"

namespace upgate::cases::primitives::binary {

std::string parse(CaseLine& line, Problem& problem) {
  auto shapes = shapes_of(line, 2, 2, "8x64x28x28:1x64x1x1");
  if (shapes[1].size() > shapes[0].size()) refuse("the second shape has more dimensions");
  shapes[1].resize(shapes[0].size(), 1);
  const auto types = line.types("sdt", 2, "f32:f32");
  const auto destination_type = line.type("ddt");
  const auto tags = line.tags("stag", 2, "abx:any");
  // oneDNN 2.0 cannot choose the second source's layout itself.
  problem.sources = {tensor(shapes[0], types[0], tags[0]),
                     tensor(shapes[1], types[1], tags[1] == "any" ? tags[0] : tags[1])};
  problem.destination =
      tensor(broadcast(shapes[0], shapes[1]), destination_type, line.tag("dtag", "any"));
  problem.algorithm = read_algorithm(line, prefixed("binary_", binary_algorithms), "add");
  read_in_place(line, problem);
  return dims_text(shapes);
}

std::string from_log(LineWriter& line) {
  const auto layouts = of_sources(line, &Memory::short_layout);
  const auto tags = util::split(layouts, ':');
  line.add_sides(tags.size() == 2 && tags[0] == tags[1] ? tags[0] + ":any" : layouts,
                 line.memory("dst").layout_or_any());
  line.add("sdt", of_sources(line, &Memory::type));
  line.add("alg", line.auxiliary("alg"));
  if (tags.size() > 2) throw verbose::Unreplayable("upgate does not run binary_select");
  return line.record.shapes[0];
}

Primitive record() {
  return {.name = "binary",
          .parse = parse,
          .from_log = from_log,
          .signature = {"$alg src src1 dst"},
          .scales_both_sources = true,
          .suite = {combining_sets, R"(
set part = {image} | 1x{c}x1x1 | 1x1x1x1 | {n}x1x{h}x{w} | 1x1x1x{w} | {n}x{c}x1x1 | 1x{c}x{h}x{w} | {n}x1x1x{w}
set alg = add | add | mul | sub | div | max | min | ge | gt | le | lt | eq | ne
100 binary: --binary --stag={tag}:{any|any|abx} --alg={alg} --inplace={false|false|true} {image}:{part}
15 binary.first: --binary --alg={add|mul} {1|2}x{1|3}x{1|4}x{w}:2x3x{1|4}x1
45 binary.types: --binary {--sdt=bf16:bf16 --ddt=bf16|--sdt=bf16:f32|--sdt=f16:f16 --ddt=f16|--sdt=s8:s8 --ddt=s8|--sdt=u8:s8 --ddt=u8|--sdt=u8:f32}
  --stag={abx|axb}:any --alg={add|mul|max|sub} --attr-scales={||src:common:0.5+src1:common:2} {image}:{part}
30 binary.post-ops: --binary --stag={tag}:any --attr-post-ops={relu|sum:0.5|exp|linear:2:1|mul:f32:per_oc|add:f32:per_tensor+tanh}
  {image}:{part}
)"}};
}

}  // namespace upgate::cases::primitives::binary
