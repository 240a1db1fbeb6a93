#include "cases/families/combining.hpp"

namespace upgate::cases::primitives::binary {

std::string parse(CaseLine& line, Problem& problem) {
  auto shapes = shapes_of(line, 2, 3, "8x64x28x28:1x64x1x1");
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
  problem.algorithm =
      read_algorithm(line, prefixed("binary_", fmt::format("{} select", binary_algorithms)), "add");
  if (problem.algorithm == "binary_select") {
    const auto& condition = shapes.size() == 3 ? shapes[2] : shapes[0];
    if (condition.size() != shapes[0].size() || broadcast(shapes[0], condition) != shapes[0])
      refuse("the third shape must be the first, with a 1 wherever the condition is shared");
    problem.sources.push_back(tensor(condition, "s8", tags[0]));
    if (condition == shapes[0]) shapes.resize(2);
  } else if (shapes.size() == 3) {
    refuse("only --alg=select takes a third shape");
  }
  read_in_place(line, problem);
  return dims_text(shapes);
}

std::string from_log(LineWriter& line) {
  // A select's condition comes third, and has no option.
  const auto first_two = [&](const auto& property) {
    auto values = util::split(of_sources(line, property), ':');
    values.resize(std::min<std::size_t>(values.size(), 2));
    return values;
  };
  auto tags = first_two(&Memory::short_layout);
  if (tags.size() == 2 && tags[0] == tags[1]) tags[1] = "any";
  line.add_sides(util::join(tags, ":"), line.memory("dst").layout_or_any());
  line.add("sdt", util::join(first_two(&Memory::type), ":"));
  line.add("alg", line.auxiliary("alg"));
  return line.record.shapes[0];
}

Primitive record() {
  return {
      .name = "binary",
      .parse = parse,
      .from_log = from_log,
      .signature_of =
          [](auto& problem) {
            return Signature{problem.sources.size() == 3 ? "$alg src src1 src2 dst"
                                                         : "$alg src src1 dst"};
          },
      .scales_both_sources = true,
      .suite = {combining_sets, R"(
set part = {image} | 1x{c}x1x1 | 1x1x1x1 | {n}x1x{h}x{w} | 1x1x1x{w} | {n}x{c}x1x1 | 1x{c}x{h}x{w} | {n}x1x1x{w}
set alg = add | add | mul | sub | div | max | min | ge | gt | le | lt | eq | ne
100 binary: --binary --stag={tag}:{any|any|abx} --alg={alg} --inplace={false|false|true} {image}:{part}
12 binary.select: --binary --sdt={f32:f32|bf16:bf16} --stag={abx|axb}:any --alg=select {image}:{part}
15 binary.first: --binary --alg={add|mul} {1|2}x{1|3}x{1|4}x{w}:2x3x{1|4}x1
45 binary.types: --binary {--sdt=bf16:bf16 --ddt=bf16|--sdt=bf16:f32|--sdt=f16:f16 --ddt=f16|--sdt=s8:s8 --ddt=s8|--sdt=u8:s8 --ddt=u8|--sdt=u8:f32}
  --stag={abx|axb}:any --alg={add|mul|max|sub} --attr-scales={||src:common:0.5+src1:common:2} {image}:{part}
30 binary.post-ops: --binary --stag={tag}:any --attr-post-ops={relu|sum:0.5|exp|linear:2:1|mul:f32:per_oc|add:f32:per_tensor+tanh}
  {image}:{part}
)"},
      .ranges = {16, tensors(), {combining_ranges, sum_ranges, post_op_ranges, tensor_ranges, R"(
--sdt={type}:{second type} --ddt={destination type} --stag={layout}:{second layout} --dtag={destination layout}
--alg={algorithm} --inplace={in place} --attr-scales={scales}
algorithm ~ add mul sub div max min ge ne
second type = same f32 s8 u8 bf16
second layout = same plain channels-last
second shape ~ full scalar channels last batch batch+channels batch+last height+last batch+depth+height+last
  channels+depth+height+last batch+channels+depth+height
broadcast operand = second first
in place = false true
scales = none src:common:0.5 src:common:0.5+src1:common:2
)"}}};
}

}  // namespace upgate::cases::primitives::binary
