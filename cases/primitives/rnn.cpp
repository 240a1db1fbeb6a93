#include "cases/families/common.hpp"

namespace upgate::cases::primitives::rnn {

// An 8-bit --cfg names four types: of the state, the source, the last state and the destination.
void read_types(CaseLine& line, Problem& problem) {
  const auto name =
      line.choice("cfg", "f32 bf16 bf16f32 f16 f16f32 u8u8u8u8 u8u8u8f32 f32u8f32u8 f32u8f32f32");
  auto& recurrence = problem.recurrence;
  const bool quantised = util::contains(name, "u8");
  const auto type = quantised ? "u8" : name == "f32" ? name : util::replace_all(name, "f32", "");
  const auto or_f32 = [&](bool is_f32) { return is_f32 ? "f32" : type; };
  recurrence.state_type = or_f32(name.starts_with("f32"));
  recurrence.cell_type = or_f32(quantised || name.ends_with("f32"));
  recurrence.weights_type = quantised ? "s8" : type;
  problem.sources = {{.type = type}};
  problem.destination.type = or_f32(quantised && name.ends_with("f32"));
}

void check_channels(const Problem& problem, std::int64_t steps, std::int64_t source_channels) {
  const auto& cell = problem.recurrence;
  const auto layers = cell.layers;
  const auto state = cell.state_channels;
  const auto hidden = cell.hidden_channels;
  const auto output = cell.output_channels;
  if ((cell.peephole || cell.projection) && problem.algorithm != "vanilla_lstm")
    refuse("only VANILLA_LSTM has a peephole or a projection");
  if (!cell.projection && hidden != output) refuse("dic must be dhc without a projection");
  if (layers > 1 && source_channels != output) refuse("several layers need slc to be dic");
  if ((steps > 1 || util::contains(problem.algorithm, "gru")) && state != output)
    refuse("a GRU, or several steps, need sic to be dic");
  for (const auto input : {state, source_channels, output}) check_size({layers, 8, input, hidden});
}

// Returns the tags of the source, the weights and the destination. The first and the last have time
// or the batch outermost.
Strings read_layouts(CaseLine& line) {
  auto tags = util::split(line.take("tag", "any"), ':');
  if (tags.size() == 1) tags = {tags[0], "any", tags[0]};
  if (tags.size() != 3) refuse("--tag needs 1 or 3 values");
  tags[1] = util::replace_all(choose("the layout", tags[1], "any abcde ldigo abdec ldgoi"),
                              {{"ldigo", "abcde"}, {"ldgoi", "abdec"}});
  for (auto* tag : {&tags.front(), &tags.back()}) {
    const auto name = choose("the layout", *tag, "any abx abc tnc bac ntc");
    *tag = name == "bac" || name == "ntc" ? "bac" : "abc";
  }
  line.keep("tag", util::join(tags, ":"), "abc:any:abc");
  return tags;
}

// As benchdnn does, this leaves one element between the outermost rows.
void open_gaps(Tensor& tensor) {
  tensor.strides = strides_of(tensor);
  ++tensor.strides.at(tensor.tag[0] - 'a');
}

std::string parse(CaseLine& line, Problem& problem) {
  auto sizes = parse_sizes(line.descriptor(), "l t mb sic slc dhc dic");
  if (!sizes.contains("sic")) refuse("'{}' lacks sic", line.descriptor());
  for (const auto* key : {"l", "t", "mb"}) {
    if (const int size = override_of(line, key); size > 0) sizes[key] = size;
  }
  sizes.insert({{"l", 1}, {"t", 1}, {"mb", 2}, {"slc", sizes["sic"]}, {"dhc", sizes["sic"]}});
  sizes.insert({"dic", sizes["dhc"]});

  auto& recurrence = problem.recurrence = {sizes["l"], sizes["sic"], sizes["dhc"], sizes["dic"]};
  read_direction(line, problem, "FWD_I FWD_D BWD_DW", "prop");
  read_types(line, problem);
  problem.algorithm = util::lower(
      line.choice("alg", "VANILLA_RNN VANILLA_LSTM VANILLA_GRU LBR_GRU VANILLA_AUGRU LBR_AUGRU"));
  const auto direction = line.choice("direction", "left2right right2left concat sum");
  const bool both_ways = direction == "concat" || direction == "sum";
  recurrence.direction = (both_ways ? "bidirectional_" : "unidirectional_") + direction;
  // benchdnn wants UNDEF for cells whose activation is fixed.
  const bool vanilla = problem.algorithm == "vanilla_rnn";
  const auto activation = choose("--activation", line.take("activation", "RELU"),
                                 vanilla ? "RELU TANH LOGISTIC" : "UNDEF RELU TANH LOGISTIC");
  line.keep("activation", vanilla ? activation : "UNDEF", "RELU");
  if (vanilla) recurrence.activation = "eltwise_" + util::lower(activation);
  problem.alpha = 0.9F;  // benchdnn's slope of the ReLU
  recurrence.peephole = line.choice("with-peephole", "false true") == "true";
  recurrence.projection = line.choice("with-projection", "false true") == "true";
  const auto policy = choose("--scaling", line.take("scaling", "common"), "common per_oc");
  if (recurrence.weights_type == "s8") {
    line.keep("scaling", policy, "common");
    constexpr int gates_and_channels = 0b11000;
    problem.scales = {{"weights", policy == "per_oc" ? gates_and_channels : 0, 0, "f32"}};
  }
  check_channels(problem, sizes["t"], sizes["slc"]);

  const auto tags = read_layouts(line);
  auto& source = problem.sources[0];
  source = tensor({sizes["t"], sizes["mb"], sizes["slc"]}, source.type, tags[0]);
  problem.destination =
      tensor({sizes["t"], sizes["mb"], sizes["dic"] * (direction == "concat" ? 2 : 1)},
             problem.destination.type, tags[2]);
  recurrence.weights_tag = tags[1];
  recurrence.has_gaps = line.choice("trivial-strides", "true false") == "false";
  if (recurrence.has_gaps) {
    open_gaps(source);
    open_gaps(problem.destination);
  }
  recurrence.overwrites = line.choice("flags", "NONE O") == "O" && problem.backward();
  std::string text;
  for (const auto& key : util::words("l t mb sic slc dhc dic"))
    text += fmt::format("{}{}", key, sizes[key]);
  return text;
}

// The value of --cfg for the logged types.
std::string configuration(const LineWriter& line) {
  const auto& source = line.memory("src_layer").type;
  const auto& state =
      line.record.find("src_iter") != nullptr ? line.memory("src_iter").type : source;
  if (source == "u8") return state + source + state + line.memory("dst_layer").type;
  return source + (source != "f32" && line.memory("bias").type == "f32" ? "f32" : "");
}

// The worker always passes the states and the bias, and lets the library lay out the weights.
void note_fixed_operands(LineWriter& line) {
  for (const auto* name : {"src_iter", "dst_iter", "bias"}) {
    if (line.record.find(name) == nullptr)
      line.note({.name = name}, "is added, where the call had none");
  }
  for (const auto* memories : {&line.record.memories, &line.record.gradients}) {
    for (const auto& memory : *memories) {
      if (!memory.is_any && util::is_listed(memory.name, "wei_layer wei_iter wei_proj"))
        line.note(memory, "is laid out by each version");
    }
  }
}

std::string from_log(LineWriter& line) {
  auto sizes = verbose::sizes_of(line.record.problem);
  const auto size = [&](auto key) { return util::parse_number<int>(sizes[key]).value_or(0); };
  if (!sizes.contains("sic")) throw verbose::Unreplayable(verbose::lacks_sizes);
  // Until 2.1, dhc is logged as dic, and dic as dlc, which counts both directions.
  if (!sizes.contains("dhc")) sizes["dhc"] = sizes["dic"];
  const auto algorithm = line.auxiliary("alg");
  const auto both = algorithm + line.auxiliary("direction");
  if (!sizes.contains("dic"))
    sizes["dic"] = std::to_string(size("dlc") / (both.ends_with("concat") ? 2 : 1));
  const auto cell = algorithm.substr(0, std::min(algorithm.find("_uni"), algorithm.find("_bi")));
  line.add_direction("prop");
  line.add("alg", cell == "gru_linear_before_reset" ? "LBR_GRU" : cell);
  line.add("direction", both.substr(both.rfind('_') + 1));
  line.add("activation",
           cell == "vanilla_rnn"
               ? util::replace_all(line.auxiliary("activation", "tanh"), "eltwise_", "")
               : "UNDEF");
  if (const auto flags = line.auxiliary("flags"); !flags.empty()) line.add("flags", flags);
  if (line.record.find("wei_peephole") != nullptr) line.add("with-peephole", "true");
  if (line.record.find("wei_proj") != nullptr || sizes["dic"] != sizes["dhc"])
    line.add("with-projection", "true");
  if (!line.record.is_first_era) {
    line.add("cfg", configuration(line));
    const bool is_same = verbose::same_layout("abc", "bac", {size("t"), size("mb"), 0});
    const auto order = [&](const char* name) {
      return line.memory(name).tag == "bac" && !is_same ? "bac" : "abc";
    };
    line.add("tag", fmt::format("{}:any:{}", order("src_layer"), order("dst_layer")));
    note_fixed_operands(line);
  }
  sizes.erase("dlc");
  return verbose::problem_of(sizes);
}

// Of the sizes, it only matters which are 1.
void name_tensors(const Problem& problem, NamedTensors& tensors) {
  const auto& cell = problem.recurrence;
  const std::int64_t directions = cell.direction.starts_with("bi") ? 2 : 1;
  const auto stacked = [&](std::int64_t rows, std::int64_t channels, const std::string& type) {
    return Tensor{{cell.layers, directions, rows, channels}, type, "abcd"};
  };
  const auto batch = problem.sources[0].dims[1];
  const Tensor weights{.type = cell.weights_type, .tag = "any"};
  const std::int64_t gates = problem.algorithm == "vanilla_rnn" ? 1 : 3;  // or more
  tensors = {{"src_layer", problem.sources[0]},
             {"dst_layer", problem.destination},
             {"src_iter", stacked(batch, cell.state_channels, cell.state_type)},
             {"dst_iter", stacked(batch, cell.output_channels, cell.state_type)},
             {"wei_layer", weights},
             {"wei_iter", weights},
             {"wei_proj", weights},
             {"wei_peephole", stacked(3, cell.hidden_channels, "f32")},
             {"bias", stacked(gates, cell.hidden_channels, cell.cell_type)}};
}

Signature cell_signature(const Problem& problem) {
  const bool is_lstm = problem.algorithm == "vanilla_lstm";
  const bool is_plain = problem.algorithm == "vanilla_rnn";
  const std::string operands =
      is_lstm ? " src src_iter src_iter_c weights weights_iter "
                "weights_peephole weights_projection bias dst dst_iter "
                "dst_iter_c"
      : problem.algorithm.ends_with("augru")
          ? " src src_iter augru_attention weights weights_iter bias dst dst_iter"
          : " src src_iter weights weights_iter bias dst dst_iter";
  const auto forward = (is_plain ? "$prop $activation $direction" : "$prop $direction") + operands;
  return {
      .forward = forward,
      .backward = forward + util::replace_all(operands, " ", " diff_"),
      .last = is_plain ? "$alpha" : "",
      .stem = is_plain ? problem.algorithm : util::replace_all(problem.algorithm, "vanilla_", ""),
      .refusal = !problem.scales.empty()         ? "no program is written for an RNN of 8 bits"
                 : problem.recurrence.overwrites ? "the C++ API has no flags for an RNN"
                                                 : ""};
}

Shape write_shape(const Point& point) {
  const auto layers = point.number("layers");
  const auto rows = point.number("steps") * point.number("batch");
  const auto state = point.number("state channels");
  const auto input = layers > 1 ? state : point.number("input channels");
  const auto weights = static_cast<double>(4 * layers * state * (state + input));
  // The reference computes all of an RNN, so each product costs as much as an element.
  return {fmt::format("l{}t{}mb{}sic{}slc{}", layers, point["steps"], point["batch"], state, input),
          3, weights * static_cast<double>(rows)};
}

void read_shape(const Problem& problem, Point& point) {
  const auto& source = problem.sources[0].dims;
  point.set("layers", problem.recurrence.layers);
  point.set("steps", source[0]);
  point.set("batch", source[1]);
  point.set("state channels", problem.recurrence.state_channels);
  if (problem.recurrence.layers == 1) point.set("input channels", source[2]);
}

Primitive record() {
  return {.name = "rnn",
          .parse = parse,
          .from_log = from_log,
          .name_tensors = name_tensors,
          .signature_of = cell_signature,
          .also_builds = "MATMUL",
          .takes_attributes = false,
          .has_f32_gradients = true,
          .suite = {R"(
set c = 1 | 5 | 16 | 19 | 32
set mb = 1 | 2 | 5
set cell = VANILLA_RNN --activation={RELU|TANH|LOGISTIC} | VANILLA_LSTM | VANILLA_LSTM | VANILLA_GRU | LBR_GRU
set direction = left2right | left2right | right2left | concat | sum
set sizes = l{1|2}t{1|3}mb{mb}sic{c} | l1t{1|4}mb{mb}sic{c}slc{3|24}
set projected = l{1|2}t{1|3}mb{mb}sic{c}dhc{7|16|40}dic{c}

60 rnn: --rnn --prop={FWD_I|FWD_D} --alg={cell} --direction={direction} {sizes}
40 rnn.back: --rnn --prop=BWD_DW --alg={cell} --direction={direction} {sizes}
25 rnn.half: --rnn --prop={FWD_I|FWD_I|BWD_DW} --cfg={bf16f32|bf16f32|bf16|f16} --alg={cell} --direction={direction} {sizes}
# Every release leaves the attention out of some of its gradients, so these are forward only.
12 rnn.attention: --rnn --prop={FWD_I|FWD_D} --alg={VANILLA_AUGRU|LBR_AUGRU} l1t{1|3}mb{mb}sic{c}
10 rnn.strided: --rnn --prop={FWD_I|BWD_DW} --alg={cell} --trivial-strides=false {sizes}
6 rnn.overwrite: --rnn --prop=BWD_DW --alg={cell} --flags=O {sizes}
12 lstm.peephole: --rnn --prop={FWD_I|BWD_DW} --alg=VANILLA_LSTM --with-peephole=true --direction={direction} {sizes}
18 lstm.projection: --rnn --prop={FWD_I|FWD_I|BWD_DW} --alg=VANILLA_LSTM --with-projection=true
  --with-peephole={false|true} --direction={direction} {projected}

set int8 = --cfg={u8u8u8u8|u8u8u8f32|f32u8f32u8|f32u8f32f32} --scaling={common|per_oc} --direction={left2right|right2left|concat}
30 rnn.int8: --rnn {int8} --alg={VANILLA_LSTM|VANILLA_LSTM|VANILLA_GRU} {sizes}
10 lstm.projection.int8: --rnn {int8} --alg=VANILLA_LSTM --with-projection=true {projected}
)"},
          .ranges = {1, {write_shape, read_shape}, {R"(
--prop={direction} --cfg={types} --alg={cell} --direction={time direction} --with-peephole={peephole}
--tag={order} --trivial-strides={dense}
direction ~ FWD_I FWD_D BWD_DW
types = f32 bf16f32 f16 u8u8u8u8 f32u8f32f32
cell ~ VANILLA_RNN VANILLA_LSTM VANILLA_GRU LBR_GRU
time direction = left2right right2left concat sum
peephole = false true
order = abc:any:abc bac:any:bac
dense = true false
layers = 1..3
steps ~ 1..64
batch ~ 1..64
state channels ~ 1..512
input channels ~ 1..512
)"}}};
}

}  // namespace upgate::cases::primitives::rnn
