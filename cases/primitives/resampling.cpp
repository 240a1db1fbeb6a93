#include "cases/families/unary.hpp"

namespace upgate::cases::primitives::resampling {

std::string parse(CaseLine& line, Problem& problem) {
  const auto shape = descriptor_of(line, {"mb ic i* o*"});
  read_direction(line, problem);
  const auto types = read_side_types(line);
  const auto tag = line.tag("tag", "abx");
  problem.sources = {tensor(source_of(shape), types[0], tag)};
  const auto destination_tag = line.tag("dtag", "any");
  problem.destination =
      tensor(destination_of(shape), types[1], destination_tag == "any" ? tag : destination_tag);
  problem.algorithm = read_algorithm(line, prefixed("resampling_", "nearest linear"), "nearest");
  return shape.text;
}

// Older logs have the two shapes in place of a descriptor.
std::string logged_descriptor(const verbose::Record& record) {
  if (record.shapes.size() < 2) return record.descriptor();
  const auto from = util::split(record.shapes[0], 'x');
  const auto to = util::split(record.shapes[1], 'x');
  if (from.size() != to.size() || from.size() < 3 || from.size() > 5) verbose::refuse_as_damaged();
  auto text = "mb" + from[0] + "ic" + from[1];
  for (std::size_t axis = 2; axis < from.size(); ++axis)
    text += fmt::format("i{0}{1}o{0}{2}", "dhw"[3 + axis - from.size()], from[axis], to[axis]);
  return text;
}

std::string from_log(LineWriter& line) {
  add_data(line, "sdt");
  line.add("ddt", line.memory("dst").type);
  line.add("alg", line.auxiliary("alg"));
  auto text = logged_descriptor(line.record);
  add_destination_layout(line, text);
  return text;
}

Primitive record() {
  return {.name = "resampling",
          .parse = parse,
          .respell = respell_side_types,
          .own_option = "dtag",
          .from_log = from_log,
          .signature = {"$prop $alg src dst", "$alg diff_src diff_dst"},
          .suite = {unary_sets, R"(
set resize = --alg={nearest|linear} mb{mb}ic{c}{iw5ow10|iw9ow4|iw1ow3|ih3oh6|ih4oh7|ih6oh3|ih2iw5oh5ow2|id2od4|id3od2}
40 resampling: --resampling --tag={tag} {resize}
15 resampling.types: --resampling --sdt={f32|bf16|u8|s8} --ddt={f32|bf16|u8} --tag=axb --attr-post-ops={|sum|relu|add:f32:per_oc} {resize}
20 resampling.back: --resampling --dir=BWD_D --tag={tag} {resize}
)"},
          .ranges = {4, images(), {image_layouts, image_ranges, sum_ranges, post_op_ranges, R"(
--dir={direction} --sdt={type} --ddt={destination type} --alg={algorithm}
direction ~ FWD_D FWD_I BWD_D
type = f32 u8 s8 bf16 f16
destination type = same f32 u8
algorithm ~ nearest linear
spatial axes ~ 1..3
output depth ~ 1..8
output height ~ 1..128
output width ~ 1..1024
)"}}};
}

}  // namespace upgate::cases::primitives::resampling
