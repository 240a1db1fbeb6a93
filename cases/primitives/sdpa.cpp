#include "cases/direct_calls.hpp"
#include "cases/families/common.hpp"

// Scaled dot-product attention, through the graph API. The queries and the values are the sources,
// the transposed keys are the weights, and a mask is the bias.
namespace upgate::cases::primitives::sdpa {

void read_mask(CaseLine& line, Problem& problem) {
  const auto mask =
      line.choice("mask", "none buffer buffer_1d buffer_2d causal_top_left causal_bottom_right");
  const auto type = line.type("mdt");
  problem.algorithm = mask.starts_with("buffer") ? "buffer" : mask;
  auto dims = problem.sources[0].dims;
  dims[3] = problem.weights.dims[3];
  if (mask == "causal_bottom_right" && dims[2] > dims[3])
    refuse("--mask=causal_bottom_right needs no more queries than keys");
  if (problem.algorithm != "buffer") return;
  problem.bias = tensor(masked(dims, mask == "buffer"      ? 15
                                     : mask == "buffer_2d" ? 12
                                                           : 8),
                        type, "abx");
}

std::string parse(CaseLine& line, Problem& problem) {
  const auto shapes = shapes_of(line, 3, 3, "1x8x32x64:1x2x64x128:1x2x128x64");
  const auto &queries = shapes[0], &keys = shapes[1], &values = shapes[2];
  if (std::ranges::any_of(shapes, [](auto& dims) { return dims.size() != 4; }) ||
      keys[0] != queries[0] || queries[1] % keys[1] != 0 || keys[2] != queries[3] ||
      values != Dims{keys[0], keys[1], keys[3], values[3]})
    refuse("the shapes must be BxHxQxD:BxGxDxK:BxGxKxV, where G divides H");
  check_size({queries[0], queries[1], queries[2], keys[3]});
  (void)line.choice("dir", "FWD_I");
  const auto types = line.types("dt", 4);
  for (const auto& type : types) (void)choose("--dt", type, "f32 bf16 f16");
  const auto plain = [&](const Dims& dims, const std::string& type, const char* option) {
    auto made = tensor(dims, type, line.tag(option, "abx"));
    if (strides_of(made).empty()) refuse("--{} needs a plain layout, such as abcd or acbd", option);
    return made;
  };
  problem.sources = {plain(queries, types[0], "qtag")};
  problem.weights = plain(keys, types[1], "ktag");
  problem.sources.push_back(plain(values, types[2], "vtag"));
  problem.destination = plain({queries[0], queries[1], queries[2], values[3]}, types[3], "dtag");
  problem.channels = values[3];
  read_mask(line, problem);
  if (line.choice("scale", "library mul div") == "div") problem.flags = "D";
  return dims_text(shapes);
}

void finish(Problem& problem) {
  if (!problem.arithmetic.is_strict()) refuse("--sdpa takes no --attr-fpmath or --attr-acc-mode");
}

std::string statements(const Problem& problem) {
  const auto operations = attention_graph(problem);
  const auto scores = scores_of(problem);
  const auto list = [](const Dims& dims) {
    return util::join(dims, ", ", [](auto size) { return std::to_string(size); });
  };
  const NamedTensors operands{{"src", problem.sources[0]},
                              {"weights", problem.weights},
                              {"src1", problem.sources[1]},
                              {"bias", problem.bias},
                              {"dst", problem.destination}};
  std::string text = "Graph pattern;\nconst auto build = [&](dt between) {\n  pattern = Graph();\n";
  const auto declare = [&](const std::string& name, const Tensor& tensor, const std::string& data) {
    text += fmt::format("  const auto {} = pattern.tensor({}, {{{}}}, {{{}}}{});\n", name,
                        tensor.type.empty()        ? "between"
                        : tensor.type == "boolean" ? "(dt)dnnl_boolean"
                                                   : "dt::" + tensor.type,
                        list(tensor.dims), list(tensor.strides), data);
  };
  const auto declare_operand = [&](const std::string& name) {
    const auto scalar = tensor({1}, name.starts_with("src") ? "s32" : problem.sources[0].type, "a");
    declare(name, in_graph(problem, util::value_or(operands, name, scalar)),
            fmt::format(", args[{}]", argument_macro(name)));
  };
  const std::map<std::string, std::string> kinds{{"matmul", "MatMul"},
                                                 {"softmax", "SoftMax"},
                                                 {"gen_index", "GenIndex"},
                                                 {"greater_equal", "GreaterEqual"}};
  for (const auto& [kind, inputs, output, type, axis] : operations) {
    for (const auto& name : inputs) {
      if (!util::has(operations, name, &GraphOperation::output)) declare_operand(name);
    }
    if (output == "dst") {
      declare_operand(output);
    } else {
      declare(output, {scores.dims, type, "", scores.strides}, "");
    }
    text +=
        fmt::format("  pattern.add(graph::op::kind::{}, {{{}}}, {}, {});\n",
                    util::value_or(kinds, kind, util::upper(kind.substr(0, 1)) + kind.substr(1)),
                    util::join(inputs, ", "), output, axis);
  }
  // As in the worker: later releases want the scores in f32, and earlier ones refuse that.
  const auto& type = problem.sources[0].type;
  return text + "  pattern.compile();\n};\n" +
         (type == "f32"
              ? "build(dt::f32);"
              : "try { build(dt::f32); } catch (const error &) { build(dt::" + type + "); }") +
         "\nconst auto run = [&] { pattern.run(); };\n";
}

Shape write_shape(const Point& point) {
  const auto batch = point.number("batch");
  const auto heads = point.number("key heads");
  const auto size = point.number("head size");
  const auto keys = point.number("keys");
  const Dims queries{batch, heads * point.number("queries to a key head"), point.number("queries"),
                     size};
  const Dims values{batch, heads, keys, size};
  const auto scores = product(queries) / size * keys;
  return {dims_text({queries, {batch, heads, size, keys}, values}), queries.size(),
          static_cast<double>(2 * (product(queries) + product(values) + scores)),
          static_cast<double>(2 * scores * size)};
}

void read_shape(const Problem& problem, Point& point) {
  const auto &queries = problem.sources[0].dims, &keys = problem.weights.dims;
  point.set("batch", queries[0]);
  point.set("key heads", keys[1]);
  point.set("queries to a key head", queries[1] / keys[1]);
  point.set("queries", queries[2]);
  point.set("keys", keys[3]);
  point.set("head size", queries[3]);
}

Primitive record() {
  return {.name = "sdpa",
          .parse = parse,
          .finish = finish,
          .statements = statements,
          .has_build_option = false,
          .takes_attributes = false,
          .is_graph = true,
          .suite = {R"(
set b = 1 | 2
set q = 1 | 7 | 32
set k = 32 | 45 | 130
set d = 16 | 64 | 80
set heads = {b}x4x{q}x{d}:{b}x4x{d}x{k}:{b}x4x{k}x{d}
set grouped = {b}x8x{q}x{d}:{b}x2x{d}x{k}:{b}x2x{k}x{d}
set types = --dt=f32 | --dt=f32 | --dt=bf16 --mdt=bf16
set layouts = --ktag=abdc | --ktag=abcd | --qtag=acbd --ktag=adbc --vtag=acbd
set mask = none | buffer | buffer_1d | buffer_2d | causal_top_left | causal_bottom_right
24 sdpa: --sdpa {types} {layouts} --mask={mask} --scale={mul|div} {heads}
12 sdpa.grouped: --sdpa {types} {layouts} --mask={mask} {grouped}
1 sdpa.serving: --sdpa --ktag=abdc --mask=buffer_2d --callers=3 1x4x32x64:1x4x64x48:1x4x48x64
)"},
          .ranges = {1, {write_shape, read_shape}, {R"(
--dt={type} --qtag={layout} --ktag={weights layout} --vtag={second layout} --mask={mask} --scale={scale}
type = f32 bf16 f16
layout ~ plain permuted
weights layout = plain transposed
second layout = plain permuted
mask ~ none buffer buffer_1d buffer_2d causal_top_left causal_bottom_right
scale = library div
batch ~ 1..8
key heads ~ 1..16
queries to a key head = 1..8
queries ~ 1..512
keys ~ 1..4096
head size ~ 1..256
)"}}};
}

}  // namespace upgate::cases::primitives::sdpa
