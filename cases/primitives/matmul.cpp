#include "cases/families/weighted.hpp"

namespace upgate::cases::primitives::matmul {

// Each bit of a mask is an axis. The destination has the source's rows and the weights' columns.
void read_run_time_sizes(CaseLine& line, Problem& problem) {
  auto parts = util::split(line.take("runtime_dims_masks", "0"), ':');
  if (parts.size() == 1) parts.emplace_back();
  const auto masks = util::map(parts, [&](const std::string& part) {
    const auto mask = util::parse_number<unsigned short>(part.empty() ? "0" : part);
    if (!mask || parts.size() > 2)
      refuse(
          "--runtime_dims_masks needs a mask for the source and one for the weights, such as 1:0");
    return *mask;
  });
  auto& [source, weights, destination] = problem.run_time;
  source = run_time_axes(problem.sources[0], masks[0]);
  weights = run_time_axes(problem.weights, masks[1]);
  const int columns = 1 << (problem.destination.dims.size() - 1);
  destination =
      run_time_axes(problem.destination, (source & ~columns) | (weights & ~(columns / 2)));
  line.keep("runtime_dims_masks", fmt::format("{}:{}", source, weights), "0:0");
}

// The rows are split into groups, and each group has its own matrix of weights and its own bias.
void read_grouped(CaseLine& line, Problem& problem, const Dims& source, const Dims& weights) {
  const auto parts = util::split(line.take("grouped"), ':');
  const auto size = [](const std::string& part) -> std::int64_t {
    return util::parse_number<int>(part).value_or(-1);
  };
  const auto& rows = problem.group_rows = util::map(util::split(part_of(parts, 2), '+'), size);
  problem.largest_group = size(part_of(parts, 3, "0"));
  if (parts[0] != "0" || parts.size() > 4 || std::ranges::min(rows) < 0 ||
      size(part_of(parts, 1)) != std::ssize(rows))
    refuse("--grouped needs 0:COUNT:ROWS+ROWS[:LARGEST], such as 0:3:8+0+24");
  if (source.size() != 2 || weights.size() != 3 || weights[0] != std::ssize(rows) ||
      weights[1] != source[1] || std::reduce(rows.begin(), rows.end()) != source[0])
    refuse("--grouped needs the shapes MxK:COUNTxKxN, where its rows add up to M");
  if (problem.largest_group != 0 && problem.largest_group < std::ranges::max(rows))
    refuse("in --grouped, a group has more rows than the largest");
  line.keep("grouped", util::join(parts, ":"));
  read_weighted(line, problem, source, weights, {source[0], weights[2]});
  problem.sources[0].tag = problem.destination.tag = "grouped";
}

std::string parse(CaseLine& line, Problem& problem) {
  const auto shapes = shapes_of(line, 2, 3, "128x768:768x64");
  const auto &source = shapes[0], &weights = shapes[1];
  const auto rank = source.size();
  const bool is_grouped = !line.take("grouped").empty();
  if (is_grouped) {
    read_grouped(line, problem, source, weights);
  } else {
    if (rank < 2 || weights.size() != rank || source.back() != weights[rank - 2])
      refuse("the shapes must be MxK:KxN, each behind as many batch dimensions");
    read_weighted(line, problem, source, weights,
                  joined(broadcast({source.begin(), source.end() - 2}, weights),
                         {source[rank - 2], weights.back()}));
    read_strides(line, {problem.sources.data(), &problem.weights, &problem.destination});
    read_run_time_sizes(line, problem);
  }
  const auto& destination = problem.destination.dims;
  if (shapes.size() == 3 && shapes[2] != destination)
    refuse("the third shape must be {}", dims_text({destination}));
  problem.channels = destination.back();
  const auto bias = read_matrix_bias(line);
  const auto mask = line.integer("bia_mask", 2, (1 << rank) - 1);
  if (is_grouped && mask != 2) refuse("--grouped takes only --bia_mask=2");
  if (bias != "undef")
    problem.bias =
        tensor(is_grouped ? Dims{weights[0], weights[2]} : masked(destination, mask), bias, "abx");
  return dims_text({source, weights});
}

// With --grouped, benchdnn gives an operand without a mask one value for each group.
void finish(Problem& problem) {
  for (const auto& post_op : problem.post_ops) {
    if (!problem.group_rows.empty() && post_op.operand.present() &&
        product(post_op.operand.dims) == 1)
      refuse("with --grouped, upgate runs no post-op with a value for each group");
  }
}

// Before 2.1, the descriptor is "mb2m4n6k5". Its first n is a size, and does not start a name.
std::string respell_descriptor(const std::string& word) {
  if (!word.starts_with('m') || !util::contains(word, "k")) return word;
  std::string keys;
  Strings sizes;
  std::size_t end = 0;
  for (; end < word.size() && (word[end] != 'n' || !util::contains(keys, "n")); ++end) {
    if (util::is_digit(word[end])) {
      sizes.back() += word[end];
    } else if (word[end] != '_') {
      keys += word[end];
      sizes.emplace_back();
    }
  }
  const bool has_batch = keys.starts_with("mb");
  if (!std::ranges::is_permutation(keys.substr(has_batch ? 2 : 0), std::string_view("mnk")))
    return word;
  const auto size = [&](char key) { return sizes[keys.rfind(key)]; };
  const auto batch = has_batch ? size('b') + "x" : "";
  return batch + size('m') + "x" + size('k') + ":" + batch + size('k') + "x" + size('n') +
         word.substr(end);
}

// Before 2.1, a log has only the product of the batch dimensions.
void fold_batches(LineWriter& line) {
  line.note("a matmul's batch dimensions are folded into one, as the log has them");
  for (auto& each : line.record.memories) {
    const auto last = static_cast<char>('a' + each.tag.size() - 1);
    each.tag = each.name == "bia" || each.tag.ends_with(last) ? "abc" : "acb";
    each.mask.clear();
  }
}

// A log has the number of groups, and not their rows.
void add_groups(LineWriter& line) {
  constexpr std::int64_t most_groups = 1024;
  const auto shapes = parse_dims_list(line.record.problem);
  if (shapes.size() < 2 || shapes[1][0] > most_groups) verbose::refuse_as_damaged();
  line.note("a grouped matmul's rows are spread evenly over its groups");
  Strings rows;
  for (auto left = shapes[0][0], groups = shapes[1][0]; groups > 0; --groups) {
    rows.push_back(std::to_string(left / groups));
    left -= left / groups;
  }
  line.add("grouped", fmt::format("0:{}:{}", rows.size(), util::join(rows, "+")));
  for (const auto* option : {"stag", "dtag"}) line.add(option, "any");
  line.add("bia_mask", "2");
}

std::string from_log(LineWriter& line) {
  const bool has_shapes = !util::contains(line.record.problem, "m");
  if (!has_shapes && line.record.rank("src") > 3) fold_batches(line);
  add_weighted(line);
  line.add_strides({"src", "wei", "dst"});
  if (const auto* bias = line.record.find("bia")) {
    line.add("bia_dt", bias->type);
    const auto columns = 1U << (std::clamp<std::size_t>(line.record.rank("dst"), 1, 12) - 1);
    line.add("bia_mask", bias->mask.empty() ? std::to_string(columns) : bias->mask);
  }
  if (line.memory("src").tag == "grouped") {
    add_groups(line);
  } else {
    line.add("runtime_dims_masks", line.auxiliary("runtime_dims_masks", "0"));
  }
  if (has_shapes) return line.record.problem;
  auto sizes = verbose::sizes_of(line.record.problem);
  const auto batch = sizes.contains("b") ? sizes["b"] + "x" : "";
  return fmt::format("{0}{1}x{2}:{0}{2}x{3}", batch, sizes["m"], sizes["k"], sizes["n"]);
}

Primitive record() {
  return {.name = "matmul",
          .parse = parse,
          .respell = respell_configuration,
          .respell_descriptor = respell_descriptor,
          .finish = finish,
          .from_log = from_log,
          .signature = {"src weights bias dst"},
          .has_weights = true,
          .channel_axis = ChannelAxis::columns,
          .suite = {R"(
# Sizes of 1, tails, whole blocks, and enough rows for several blocks.
set M = 1 | 2 | 7 | 16 | 33 | 49 | 64 | 100 | 160 | 257
set K = 1 | 3 | 8 | 16 | 20 | 32 | 37 | 64 | 129
set N = 1 | 5 | 16 | 24 | 32 | 40 | 49 | 64 | 97
set m = 1 | 4 | 16 | 17
set k = 2 | 16 | 19 | 32
set n = 1 | 8 | 32 | 35

set flat = {M}x{K}:{K}x{N}
set small = {m}x{k}:{k}x{n}
# Each batch dimension is on both sides, or broadcast on either.
set batched = 2x{m}x{k}:2x{k}x{n} | 3x{m}x{k}:1x{k}x{n} | 1x{m}x{k}:3x{k}x{n}
set heads = 2x2x{m}x{k}:2x2x{k}x{n} | 2x3x{m}x{k}:2x3x{k}x{n} | 2x3x{m}x{k}:{1|2}x{1|3}x{k}x{n}
  | {1|2}x{1|3}x{m}x{k}:2x3x{k}x{n}
set any = {flat} | {small} | {batched} | {heads}

70 matmul: --matmul --stag={ab|ab|ba} --wtag={any|ab|ba} --dtag={ab|ab|ab|ba} {||--bia_dt=f32} {flat}
60 matmul.3d: --matmul --stag={abc|abc|acb|bac} --wtag={any|abc|acb|bac} --dtag={abc|abc|bac} {batched}
70 matmul.4d: --matmul --stag={abcd|abcd|acbd|abdc|adbc} --wtag={abcd|abdc|acbd|adbc} --dtag={abcd|abcd|acbd} {heads}
10 matmul.5d: --matmul --stag=abx --wtag={abx|abced} --dtag=abx 2x{1|2}x3x{m}x{k}:{1|2}x2x{1|3}x{k}x{n}
# Batches that a kernel may fold into the rows.
set fold = {2|3}x{M}x{K}:1x{K}x{N} | 2x1x{M}x{K}:1x1x{K}x{N} | 1x2x{M}x{K}:1x1x{K}x{N} | 2x2x{M}x{K}:{1|2}x1x{K}x{N}
160 matmul.broadcast: --matmul --stag=abx --wtag={abx|abx|any} --dtag=abx {fold}
# One long dimension, which kernels block or split between threads.
set long = {1|3|16}x{L}:{L}x{1|17|32} | {1|5}x{k}:{k}x{L} | {L}x{k}:{k}x{1|8}
set L = 512 | 1025 | 2304 | 4100
36 matmul.long: --matmul {--dt=f32|--dt=f32|--dt=bf16|--dt=u8:s8:s32} --stag={ab|ab|ba} --wtag={any|ab|ba} --dtag=ab
  --attr-post-ops={||sum} {long}
30 matmul.bias: --matmul --stag=abx --dtag=abx --bia_dt=f32 --bia_mask={0|1|2|3|4|6|7} {batched}

set gap = 1+3 | 1*2 | 2+5 | 2*2 | 3*2 | 3+16
set gaps = {gap}:: | :{gap}: | ::{gap} | ::{gap} | {gap}:{gap}:{gap}
45 matmul.strided: --matmul --stag={ab|ba} --wtag={ab|ba} --dtag=ab --gaps={gaps} {flat}
45 matmul.strided.3d: --matmul --stag={abc|acb} --wtag={abc|acb} --dtag=abc --gaps={gaps} {batched}
90 matmul.strided.4d: --matmul --stag=abcd --wtag={abcd|abcd|abdc} --dtag=abcd --gaps={gaps} {heads}

set curve = relu | gelu_erf | gelu_tanh | swish:1 | tanh | logistic | linear:0.125 | clip:-1:1
set fused = sum | sum:2+relu | {curve} | {curve}+sum | {add|mul|div}:f32:{common|per_oc|per_tensor} | prelu:per_oc
45 matmul.post-ops: --matmul --stag=abx --dtag=abx --attr-post-ops={fused} {any}
64 matmul.masks: --matmul --stag=abx --wtag=abx --dtag=abx
  --attr-post-ops={add|mul}:f32:{0|1|2|3|4|5|6|7|8|9|10|11|12|13|14|15} {heads}
50 matmul.half: --matmul --dt={bf16|bf16:bf16:f32|f16} --stag=abx --wtag={any|abx} --dtag=abx {||--bia_dt=f32}
  --attr-post-ops={||relu|sum} {any}

set int8 = {u8|s8}:s8:{f32|s32|s8|u8|bf16}
set scales = wei:per_oc | src:common:0.5+wei:per_oc+dst:common:0.25 | src:common:0.25+wei:common:0.125
70 matmul.int8: --matmul --dt={int8} --stag=abx --wtag={any|abx} --dtag=abx --attr-scales={scales}
  --attr-post-ops={||relu|sum|add:f32:per_tensor} {any}
20 matmul.int8.transposed: --matmul --dt={int8} --stag={ab|ba} --wtag=ba --dtag=ab --bia_dt={f32|s32} --attr-scales={scales} {flat}
45 matmul.zero-points: --matmul --dt={int8} --stag=abx --wtag={any|abx} --dtag=abx --attr-scales={scales}
  --attr-zero-points={src:common:3|wei:common:2|dst:common:5|src:common:1+wei:common:-2+dst:common:3} {any}
# In a batch, a binary's per_oc is the second axis, so these have one value for each column.
12 matmul.columns: --matmul --stag=abx --dtag=abx --attr-post-ops={add|mul|div}:f32:4 {batched}

# Language models. Weights of few bits are widened inside the kernel, with a scale for each group.
set tokens = 1 | 1 | 4 | 19 | 64
set layer = {tokens}x{depth}:{depth}x{16|48|64|130}
set depth = 128 | 256 | 384
set group = 32 | 64 | 128
set real = f32 | f32 | bf16 | bf16 | f16
set widened = --dt=f32:{narrow}:f32 --attr-fpmath={strict|bf16}:true | --dt={half}:{narrow}:{half} --attr-fpmath={half}:true
set half = bf16 | bf16 | f16
set narrow = s4 | u4 | u4 | s8 | u8
set weight_scales = wei:per_oc | wei:per_ocic:f32:{group}x1 | wei:per_ocic:{half}:{group}x1
set weight_zeros = | | wei:common:2 | wei:per_oc:{narrow} | wei:per_ocic:{narrow}:{group}x1
72 matmul.decompression: --matmul {widened} --stag=ab --wtag={any|ab|ba} --dtag=ab
  --attr-scales={weight_scales} --attr-zero-points={weight_zeros} {layer}
set small_float = f8_e4m3 | f8_e5m2 | f4_e2m1
set activation = {real} | {small_float}
24 matmul.small-floats: --matmul --dt={activation}:{small_float}:{real} --stag=ab --wtag={any|ab|ba} --dtag=ab
  --attr-scales={|wei:per_oc|src:per_ocic:e8m0:1x32+wei:per_ocic:e8m0:32x1} {layer}
set token_scales = src:1+wei:per_oc | src:per_ocic:f32:1x{depth}+wei:per_ocic:f32:{group}x1 | wei:per_oc:bf16
30 matmul.per-token: --matmul --dt={s8|u8}:{s8|s8|s4|u4}:{f32|f32|bf16} --stag=ab --wtag={any|ab|ba} --dtag=ab
  --attr-scales={token_scales} {layer}
24 matmul.run-time: --matmul --dt={f32|f32|bf16|u8:s8:f32} --stag=ab --wtag={ab|ba} --dtag=ab {||--bia_dt=f32}
  --runtime_dims_masks={1:0|1:0|0:2|3:3} --attr-post-ops={||relu|sum} {flat}
8 matmul.host-scalars: --matmul --dt={int8} --stag=ab --dtag=ab --attr-scales=src:host_scalar:0.5+wei:per_oc
  --attr-zero-points={|src:host_scalar:3} {small}
set mode = --attr-fpmath={bf16|f16|tf32|any} | --dt={f32|bf16|f16} --attr-acc-mode={relaxed|f32}
14 matmul.modes: --matmul {mode} --stag=ab --dtag=ab {flat}
6 matmul.select: --matmul --stag=abx --dtag=abx --attr-post-ops=select:f32{|.per_tensor} {batched}
6 matmul.grouped: --matmul --dt={f32|bf16} --wtag={abc|acb} {|--bia_dt=f32} --grouped=0:4:{8+8+8+8|1+0+30+1} 32x64:4x64x{n}
12 matmul.data: --matmul --dt={f32|f32|bf16} --stag=ab --dtag=ab --data={large|tiny} {flat}
2 matmul.serving: --matmul --dt={f32|u8:s8:f32} --stag=ab --dtag=ab --attr-post-ops=relu:0.25 --callers=3 48x160:160x96
)"},
          .ranges = {46, matrices(), {sum_ranges, post_op_ranges, R"(
--dt={type}:{weights type}:{destination type} --stag={layout} --wtag={weights layout} --dtag={destination layout}
--bia_dt={bias} --attr-scales={scales} --attr-zero-points={zero points} --attr-fpmath={fpmath}
--runtime_dims_masks={run-time sizes}
type = f32 u8 s8 bf16 f16
weights type = same s8 u8 s4 u4
destination type = same f32 s32 s8 u8 bf16
layout = plain transposed permuted
weights layout ~ plain transposed any permuted
destination layout = plain transposed permuted
gap = none rows planes outermost
weights gap = none rows planes outermost
destination gap = none rows planes outermost
bias = none f32 s32 bf16
bias mask ~ columns scalar rows full
scales = none wei:per_oc src:common:0.5+wei:per_oc+dst:common:0.25 wei:common:0.125 wei:per_ocic:f32:32x1
zero points = none src:common:3 wei:common:2 dst:common:5 src:common:1+wei:common:-2 wei:per_oc:u8
fpmath = none strict:true bf16 bf16:true
run-time sizes = none 1:0 0:2 3:3
batch axes ~ 0..3
first batch ~ 1..64
last batch ~ 1..32
first batch broadcast = none weights source
last batch broadcast = none weights source
M ~ 1..4096
K ~ 1..16384
N ~ 1..16384
)"}}};
}

}  // namespace upgate::cases::primitives::matmul
