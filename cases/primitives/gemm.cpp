#include "cases/data_types.hpp"
#include "cases/direct_calls.hpp"
#include "cases/families/weighted.hpp"

// The GEMM functions, such as dnnl_sgemm. A case has the options of the same matmul: alpha is the
// source's scale, beta is a sum, and the offsets of the integer GEMMs are zero points.
namespace upgate::cases::primitives::gemm {

std::string parse(CaseLine& line, Problem& problem) {
  const auto shapes = matrices_of(line);
  read_weighted(line, problem, shapes[0], shapes[1], {shapes[0][0], shapes[1][1]});
  const std::vector tensors{problem.sources.data(), &problem.weights, &problem.destination};
  (void)choose("--dt", util::join(tensors, ":", [](auto* each) { return each->type; }),
               "f32:f32:f32 u8:s8:s32 s8:s8:s32 bf16:bf16:f32");
  read_strides(line, tensors);
  for (auto* each : tensors) {
    if (each->tag == "any") each->tag = "ab";
    const auto strides = strides_of(*each);
    const bool may_transpose = each != &problem.destination;
    if (strides.empty() || (strides[1] != 1 && (!may_transpose || strides[0] != 1)))
      refuse("--gemm takes a stride of 1 in each layout, and the destination's is in its columns");
  }
  problem.channels = shapes[1][1];
  return dims_text(shapes);
}

void finish(Problem& problem) {
  const auto is_common = [](auto& given) { return given.mask == 0 && given.is_basic(); };
  for (const auto& given : problem.scales) {
    // Older logs have alpha as an output scale, which becomes that of the weights.
    if (given.operand == "dst" || !is_common(given) || problem.scales.size() > 1)
      refuse("--gemm takes only --attr-scales=src:common:ALPHA");
  }
  if (!std::ranges::all_of(problem.zero_points, is_common) ||
      (!problem.zero_points.empty() && problem.destination.type != "s32"))
    refuse("--gemm takes --attr-zero-points only with integers, and only common ones");
  for (const auto& given : problem.zero_points) {
    const auto& type = data_type(given.operand == "src" ? problem.sources[0].type : "s8");
    if (given.operand != "dst" && (given.value < type.lowest || given.value > type.highest))
      refuse("in --attr-zero-points, {} does not fit into {}", given.value, type.name);
  }
  for (const auto& post_op : problem.post_ops) {
    if (post_op.algorithm != "sum" || post_op.beta != 0 || problem.post_ops.size() > 1)
      refuse("--gemm takes only --attr-post-ops=sum:BETA");
  }
  if (!problem.arithmetic.is_strict() || problem.arithmetic.converts_integers)
    refuse("--gemm takes no --attr-fpmath or --attr-acc-mode");
}

// The leading dimensions stand among the attributes.
std::string from_log(LineWriter& line) {
  std::string attributes;
  for (const auto& item : verbose::cut_before(line.record.attributes, "ldb: attr-")) {
    if (!item.starts_with("ld") || item.size() < 4) {
      attributes += item;
      continue;
    }
    if (line.record.memories.size() < 2) verbose::refuse_as_damaged();
    auto& strided = line.record.memories[item[2] == 'a' ? 0 : 1];
    strided.strides = strided.tag == "ab" ? item.substr(4) + "x1" : "1x" + item.substr(4);
  }
  line.record.attributes = attributes;
  line.record.implementation = gemm_implementation;
  add_weighted(line);
  line.add_strides({"src", "wei", "dst"});
  return line.record.problem;
}

std::string statements(const Problem& problem) {
  const auto& source = problem.sources[0];
  const auto call = gemm_call(problem);
  const bool is_integer = problem.destination.type == "s32";
  const auto* pointer = source.type == "f32"  ? "float"
                        : source.type == "u8" ? "uint8_t"
                        : source.type == "s8" ? "int8_t"
                                              : "uint16_t";
  const auto matrix = [&](const char* type, const char* argument, const GemmMatrix& each) {
    return fmt::format("({} *)args[DNNL_ARG_{}].get_data_handle(), {}{}", type, argument,
                       each.leading,
                       is_integer && argument[0] != 'D' ? fmt::format(", {}", each.offset) : "");
  };
  const auto function =
      source.type == "f32"
          ? "sgemm"
          : fmt::format("gemm_{}{}{}", source.type, problem.weights.type, problem.destination.type);
  return fmt::format(
      "{}const auto run = [&] {{\n"
      "  error::wrap_c_api(dnnl_{}('{}', '{}', {}{}, {}, {}, {}, {}, {}, {}, {}{}), \"the call "
      "failed\");\n"
      "}};\n",
      is_integer ? fmt::format("const int32_t offset = {};\n", call.c.offset) : "", function,
      call.a.transposition, call.b.transposition, is_integer ? "'F', " : "", source.dims[0],
      problem.channels, source.dims[1], float_literal(call.alpha), matrix(pointer, "SRC", call.a),
      matrix(is_integer ? "int8_t" : pointer, "WEIGHTS", call.b), float_literal(call.beta),
      matrix(is_integer ? "int32_t" : "float", "DST", call.c), is_integer ? ", &offset" : "");
}

Primitive record() {
  return {.name = "gemm",
          .library_name = "gemm_api",
          .parse = parse,
          .finish = finish,
          .other_driver = "matmul",
          .from_log = from_log,
          .statements = statements,
          .has_build_option = false,
          .has_weights = true,
          .channel_axis = ChannelAxis::columns,
          .suite = {R"(
set K = 1 | 3 | 16 | 37 | 129 | 400
set product = {1|2|7|33|100}x{K}:{K}x{1|5|16|49|130}
set layouts = --stag={ab|ba} --wtag={ab|ba} --dtag=ab --gaps={::|::|1+3:1+5:1+2}
40 gemm: --gemm {layouts} --attr-scales={||src:common:0.5} --attr-post-ops={||sum|sum:0.5} {product}
30 gemm.int8: --gemm --dt={u8|s8}:s8:s32 {layouts} --attr-zero-points={||dst:common:7} --attr-post-ops={|sum} {product}
6 gemm.offsets: --gemm --dt=u8:s8:s32 {layouts} --attr-zero-points=src:common:3+wei:common:-2 {product}
1 gemm.serving: --gemm --callers=3 72x256:256x64
)"},
          .ranges = {2, matrices(), {R"(
--dt={type}:{weights type}:{destination type} --stag={layout} --wtag={weights layout} --dtag={destination layout}
--attr-scales={scales} --attr-zero-points={zero points}
type = f32 u8 s8
weights type = same
destination type = same s32
layout = plain transposed
weights layout ~ plain transposed
destination layout = plain
gap = none rows
weights gap = none rows
destination gap = none rows
scales = none src:common:0.5
zero points = none dst:common:7
sum ~ none sum sum:0.5
M ~ 1..4096
K ~ 1..16384
N ~ 1..16384
)"}}};
}

}  // namespace upgate::cases::primitives::gemm
