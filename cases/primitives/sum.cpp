#include "cases/families/combining.hpp"

namespace upgate::cases::primitives::sum {

std::string parse(CaseLine& line, Problem& problem) {
  const auto dims = shape_of(line);
  const auto types = line.types("sdt", 0, "f32:f32");
  const auto destination_type = line.type("ddt");
  const auto tags = line.tags("stag", types.size(), "abx");
  problem.destination = tensor(dims, destination_type, line.tag("dtag", "undef"));
  const auto scales = line.tags("scales", types.size(), "1");
  for (std::size_t i = 0; i < types.size(); ++i) {
    problem.sources.push_back(tensor(dims, types[i], tags[i]));
    problem.addend_scales.push_back(parse_float("--scales", scales[i]));
  }
  read_in_place(line, problem);
  return dims_text({dims});
}

std::string from_log(LineWriter& line) {
  add_parts(line);
  line.add("sdt", line.record.is_first_era
                      ? util::join({source_count(line), line.memory("src").type}, ":")
                      : of_sources(line, &Memory::type));
  return line.record.dims();
}

Primitive record() {
  return {.name = "sum",
          .parse = parse,
          .from_log = from_log,
          .signature = {"dst $scales $parts"},
          .suite = {combining_sets, R"(
35 sum: --sum {--sdt=f32:f32 --scales=1|--sdt=f32:f32:f32 --scales=0.5:2:-1|--sdt=bf16:bf16 --ddt=bf16 --scales=1:0.5|--sdt=bf16:bf16:bf16|--sdt=s8:u8 --ddt=s32|--sdt=s8:s8 --ddt=s8}
  --stag={tag} --dtag={undef|undef|abx} {dims}
10 sum.layouts: --sum --stag={tag}:{other} --dtag={tag} --inplace={false|true} {image}
)"},
          .ranges = {2, tensors(), {combining_ranges, tensor_ranges, R"(
--sdt={type}:{second type} --ddt={destination type} --stag={layout}:{second layout} --dtag={destination layout}
--scales={scales} --inplace={in place}
second type = same f32 s8
second layout = same plain channels-last
scales = 1 0.5:2 -1:1
in place = false true
)"}}};
}

}  // namespace upgate::cases::primitives::sum
