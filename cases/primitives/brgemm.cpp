#include <utility>

#include "cases/direct_calls.hpp"
#include "cases/families/weighted.hpp"

// The BRGeMM ukernel: the sum of a batch of small matrix products, on the calling thread. The
// source is M x batch x K, and the weights are the batch's matrices one below the other.
namespace upgate::cases::primitives::brgemm {

// The distances between the rows of the source, of the weights and of the destination.
Dims read_leading_dimensions(CaseLine& line, const Dims& least) {
  auto parts = util::split(line.take("ld", "::"), ':');
  if (parts.size() != 3) refuse("--ld needs LDA:LDB:LDD, of which any may be empty");
  Dims sizes;
  for (auto& part : parts) {
    const auto usual = least[sizes.size()];
    sizes.push_back(part.empty() ? usual : util::parse_number<int>(part).value_or(0));
    if (sizes.back() < usual) refuse("--ld needs numbers that are no less than the rows' lengths");
    part = sizes.back() == usual ? "" : std::to_string(sizes.back());
  }
  line.keep("ld", util::join(parts, ":"), "::");
  return sizes;
}

std::string parse(CaseLine& line, Problem& problem) {
  constexpr int largest_batch = 4096;
  const auto shapes = matrices_of(line);
  const auto rows = shapes[0][0];
  const auto depth = shapes[0][1];
  const auto columns = problem.channels = shapes[1][1];
  const auto types = line.types("dt", 3);
  const auto bias = read_matrix_bias(line);
  const auto leading = read_leading_dimensions(line, {depth, columns, columns});
  problem.beta = line.choice("beta", "0 1") == "1" ? 1 : 0;
  const auto batch = problem.group = line.integer("bs", 1, largest_batch);
  if (batch == 0) refuse("--bs needs a number from 1 to {}", largest_batch);
  (void)line.choice("alpha", "1");
  problem.sources = {tensor({rows, batch, depth}, types[0], "bac")};
  problem.sources[0].strides = {leading[0], rows * leading[0], 1};
  problem.weights = tensor({batch * depth, columns}, types[1], "ab");
  problem.weights.strides = {leading[1], 1};
  problem.destination = tensor({rows, columns}, types[2], "ab");
  problem.destination.strides = {leading[2], 1};
  if (bias != "undef") problem.bias = tensor({1, columns}, bias, "ab");
  return dims_text(shapes);
}

void finish(Problem& problem) {
  if (!problem.zero_points.empty() || !problem.arithmetic.is_strict() ||
      problem.arithmetic.converts_integers)
    refuse("the ukernel API has no --attr-zero-points, --attr-fpmath or --attr-acc-mode");
  for (const auto& given : problem.scales) {
    if (!given.is_basic() || (given.mask != 0 && (given.operand != "weights" || given.mask != 2)))
      refuse("--brgemm takes --attr-scales in f32, which are common or wei:per_oc");
  }
  for (const auto& post_op : problem.post_ops) {
    if (util::is_listed(post_op.algorithm, "prelu binary_select"))
      refuse("--brgemm takes no prelu or select in --attr-post-ops");
  }
  // The API has no bias, so its users add one in the first post-op.
  if (problem.bias.present())
    problem.post_ops.insert(problem.post_ops.begin(), {.algorithm = "binary_add",
                                                       .operand = std::exchange(problem.bias, {})});
  problem.in_place = problem.beta != 0 && !has_epilogue(problem);
}

std::string from_log(LineWriter& line) {
  line.record.implementation = brgemm_implementation;
  const Strings names{"src", "wei", "dst"};
  line.add("dt", util::join(names, ":", [&](auto& name) { return line.memory(name).type; }));
  line.add("ld", util::join(names, ":", [&](auto& name) {
             return util::split(line.memory(name).strides, 'x').front();
           }));
  line.add("bs", line.auxiliary("bs", "1"));
  line.add("beta", line.auxiliary("beta", "0"));
  return line.record.problem;
}

std::string statements(const Problem& problem) {
  const auto& source = problem.sources[0];
  const auto &weights = problem.weights, &destination = problem.destination;
  const bool is_epilogue = has_epilogue(problem);
  const auto data = [](const std::string& operand) {
    return fmt::format("args[{}].get_data_handle()", argument_macro(operand));
  };
  auto text = fmt::format(
      "ukernel::brgemm kernel({}, {}, {}, {}, {}, {}, {}, dt::{}, dt::{}, dt::{});\n"
      "kernel.set_add_C({});\nukernel::attr_params params;\nstd::vector<const void *> operands;\n",
      source.dims[0], problem.channels, source.dims[2], problem.group, source.strides[0],
      weights.strides[0], destination.strides[0], source.type, weights.type,
      accumulator_type(problem), problem.beta != 0);
  if (is_epilogue)
    text += fmt::format("kernel.set_post_ops({}, dt::{}, attr.get_post_ops());\n",
                        destination.strides[0], destination.type);
  for (int index = 0; index < std::ssize(problem.post_ops); ++index) {
    if (problem.post_ops[index].operand.present())
      text += fmt::format("operands.push_back({});\n", data(fmt::format("binary:{}", index)));
  }
  for (const auto& given : problem.scales) {
    text += fmt::format("kernel.set_{0}_scales({1});\nparams.set_{0}_scales({2});\n",
                        given.operand == "src"   ? 'A'
                        : given.operand == "dst" ? 'D'
                                                 : 'B',
                        given.mask, data("scales:" + given.operand));
  }
  return text + fmt::format(
                    "if (!operands.empty()) params.set_post_ops_args(operands.data());\n"
                    "kernel.finalize();\nkernel.generate();\n"
                    "std::vector<char> scratchpad(kernel.get_scratchpad_size());\n"
                    "Batch batch(kernel, args[DNNL_ARG_SRC], args[DNNL_ARG_WEIGHTS]);\n"
                    "const auto run = [&] {{\n  kernel.set_hw_context();\n"
                    "  kernel.execute({}, batch.weights.data(), batch.offsets, {}{}, "
                    "scratchpad.data(){});\n}};\n",
                    data("src"),
                    !is_epilogue ? "" : data(problem.beta != 0 ? "src1" : "dst") + ", ",
                    data("dst"), is_epilogue ? ", params" : "");
}

Primitive record() {
  return {.name = "brgemm",
          .parse = parse,
          .finish = finish,
          .from_log = from_log,
          .statements = statements,
          .has_build_option = false,
          .has_weights = true,
          .channel_axis = ChannelAxis::columns,
          .suite = {R"(
set K = 4 | 16 | 32 | 64
set block = --bs={1|1|3|16} --beta={0|1} {1|5|16|32|49}x{K}:{K}x{7|16|32|48|64}
30 brgemm: --brgemm --dt={f32|f32|bf16:bf16:f32|u8:s8:s32} --ld={::|::|80:64:96} {block}
20 brgemm.post-ops: --brgemm --dt={f32|f32|bf16|u8:s8:f32} --attr-post-ops={relu|gelu_tanh|add:f32:per_oc|mul:f32:per_tensor+relu} {block}
8 brgemm.scales: --brgemm --dt=u8:s8:{f32|u8} --attr-scales={wei:per_oc|src:common:0.5+wei:per_oc} {block}
)"},
          .ranges = {2, matrices(), {R"(
--dt={type}:{weights type}:{destination type} --bs={batch} --beta={beta} --attr-scales={scales}
type = f32 u8 bf16
weights type = same
destination type = same f32 s32
beta ~ 0 1
scales = none wei:per_oc
activation = none relu gelu_tanh
binary post-op = none add mul
post-op mask ~ common per_oc per_tensor
post-op type ~ f32 s8
batch = 1..16
M ~ 1..256
K ~ 1..512
N ~ 1..64
)"}}};
}

}  // namespace upgate::cases::primitives::brgemm
