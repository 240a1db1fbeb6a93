#include <fmt/format.h>

#include <algorithm>

#include "cases/attributes.hpp"
#include "cases/drivers.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::cases::drivers {
namespace {

// A configuration of 8 bits names the types of the state and the source, then of both outputs.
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
  const auto& [layers, state, hidden, output, direction, activation, peephole, projection,
               state_type, cell_type, weights_type] = problem.recurrence;
  if ((peephole || projection) && problem.algorithm != "vanilla_lstm")
    throw util::InputError("only VANILLA_LSTM has a peephole or a projection");
  if (!projection && hidden != output)
    throw util::InputError("dic must be dhc without a projection");
  if (layers > 1 && source_channels != output)
    throw util::InputError("several layers need slc to be dic");
  if ((steps > 1 || util::contains(problem.algorithm, "gru")) && state != output)
    throw util::InputError("a GRU, or several steps, need sic to be dic");
  for (const auto input : {state, source_channels, output}) check_size({layers, 8, input, hidden});
}

// Of the source and the destination, with time or the batch outermost.
std::vector<std::string> read_layouts(CaseLine& line) {
  auto tags = util::split(line.take("tag", "any"), ':');
  if (tags.size() == 1) tags = {tags[0], "any", tags[0]};
  if (tags.size() != 3) throw util::InputError("--tag needs 1 or 3 values");
  if (tags[1] != "any")
    throw util::InputError("upgate lets the library lay out an RNN's weights. Write any for them");
  for (auto* tag : {&tags.front(), &tags.back()}) {
    const auto name = choose("the layout", *tag, "any abx abc tnc bac ntc");
    *tag = name == "bac" || name == "ntc" ? "bac" : "abc";
  }
  line.keep("tag", util::join(tags, ":"), "abc:any:abc");
  return {tags.front(), tags.back()};
}

}  // namespace

std::string recurrent(CaseLine& line, Problem& problem) {
  auto sizes = parse_sizes(line.descriptor(), "l t mb sic slc dhc dic");
  if (!sizes.contains("sic"))
    throw util::InputError(fmt::format("'{}' lacks sic", line.descriptor()));
  for (const auto* key : {"l", "t", "mb"}) {
    if (const int size = override_of(line, key); size > 0) sizes[key] = size;
  }
  sizes.insert({{"l", 1}, {"t", 1}, {"mb", 2}, {"slc", sizes["sic"]}, {"dhc", sizes["sic"]}});
  sizes.insert({"dic", sizes["dhc"]});

  auto& recurrence = problem.recurrence = {sizes["l"], sizes["sic"], sizes["dhc"], sizes["dic"]};
  read_direction(line, problem, "FWD_I FWD_D BWD_DW", "prop");
  read_types(line, problem);
  problem.algorithm =
      util::lower(line.choice("alg", "VANILLA_RNN VANILLA_LSTM VANILLA_GRU LBR_GRU"));
  const auto direction = line.choice("direction", "left2right right2left concat sum");
  const bool both_ways = direction == "concat" || direction == "sum";
  recurrence.direction = (both_ways ? "bidirectional_" : "unidirectional_") + direction;
  // benchdnn wants UNDEF for the cells that have no choice.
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
    problem.scales = {{"weights", policy == "per_oc" ? gates_and_channels : 0}};
  }
  check_channels(problem, sizes["t"], sizes["slc"]);

  const auto tags = read_layouts(line);
  auto& source = problem.sources[0];
  source = tensor({sizes["t"], sizes["mb"], sizes["slc"]}, source.type, tags[0]);
  problem.destination =
      tensor({sizes["t"], sizes["mb"], sizes["dic"] * (direction == "concat" ? 2 : 1)},
             problem.destination.type, tags[1]);
  std::string text;
  for (const auto& key : util::words("l t mb sic slc dhc dic"))
    text += fmt::format("{}{}", key, sizes[key]);
  return text;
}

}  // namespace upgate::cases::drivers
