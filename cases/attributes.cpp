#include "cases/attributes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cases/shapes.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

constexpr std::size_t most_post_ops = 32;  // oneDNN's own limit

void check_length(const std::vector<std::string>& parts, std::size_t least, std::size_t most,
                  std::string_view form) {
  if (parts.size() < least || parts.size() > most) {
    throw util::InputError(fmt::format("'{}' is not of the form {}", fmt::join(parts, ":"), form));
  }
}

std::string float_text(float value) { return util::replace_all(fmt::format("{}", value), "+", ""); }

int last_dimension(const Problem& problem) { return 1 << (problem.destination.dims.size() - 1); }

int channel_mask_of_weights(const Problem& problem) {
  if (problem.kind == "matmul") return last_dimension(problem);
  const bool grouped = problem.weights.dims.size() > problem.sources[0].dims.size();
  return grouped ? 3 : 1;
}

// As in benchdnn, a matmul's channels are its last axis except for the operand of a binary post-op.
int operand_mask(const Problem& problem, const std::string& policy, bool is_binary = false) {
  if (const auto mask = util::parse_number<unsigned short>(policy)) return *mask;
  const bool matmul = problem.kind == "matmul" && !is_binary;
  const int channel = matmul || problem.kind == "lnorm" ? last_dimension(problem) : 2;
  const std::map<std::string, int> masks{
      {"common", 0},     {"per_oc", channel}, {"per_dim_0", 1}, {"per_dim_1", matmul ? channel : 2},
      {"per_dim_01", 3}, {"per_dim_2", 4},    {"per_dim_3", 8}, {"per_tensor", -1}};
  return masks.at(
      choose("the mask", policy,
             "common per_oc per_dim_0 per_dim_1 per_dim_01 per_dim_2 per_dim_3 per_tensor"));
}

// Without a tag, a binary's operand is laid out like the destination that it is combined with.
std::string operand_tag(const Problem& problem, const Dims& dims) {
  const auto& destination = problem.destination;
  if (std::ranges::count_if(dims, [](auto size) { return size > 1; }) <= 1) return "abx";
  if (destination.tag == "any") return problem.kind == "conv" ? "any" : "abx";
  const bool blocked = destination.tag != util::lower(destination.tag);
  return blocked && dims != destination.dims ? "abx" : destination.tag;
}

PostOp parse_binary(const Problem& problem, std::vector<std::string>& parts) {
  check_length(parts, 2, 4, "ALGORITHM:TYPE[:MASK[:TAG]]");
  parts[1] = choose("the data type", parts[1], data_types);
  if (parts.size() > 2) parts[2] = util::lower(parts[2]);
  const auto dims = masked(problem.destination.dims,
                           parts.size() > 2 ? operand_mask(problem, parts[2], true) : 0);
  const bool tagged = parts.size() > 3 && parts[3] != "any";
  const auto tag = expand_tag(tagged ? parts[3] : operand_tag(problem, dims), dims.size());
  return {.algorithm = "binary_" + parts[0], .operand = {dims, parts[1], tag}};
}

// Its slopes are channels last, as oneDNN wants them.
PostOp parse_prelu(const Problem& problem, std::vector<std::string>& parts) {
  check_length(parts, 1, 2, "prelu[:MASK]");
  if (parts.size() > 1) parts[1] = util::lower(parts[1]);
  const auto dims =
      masked(problem.destination.dims, parts.size() > 1 ? operand_mask(problem, parts[1]) : 0);
  return {.algorithm = "prelu", .operand = {dims, "f32", expand_tag("axb", dims.size())}};
}

PostOp parse_depthwise(const Problem& problem, std::vector<std::string>& parts) {
  check_length(parts, 2, 3, "dw:k3s1p1[:TYPE]");
  const auto sizes =
      util::split(util::replace_all(util::replace_all(parts[1], "s", "k"), "p", "k"), 'k');
  const auto size = [&](std::size_t index) -> std::int64_t {
    return sizes.size() == 4 ? util::parse_number<std::int8_t>(sizes[index]).value_or(-1) : -1;
  };
  auto dims = problem.destination.dims;
  if (problem.kind != "conv" || dims.size() != 4 || size(1) < 1 || size(2) < 1 || size(3) < 0 ||
      parts[1] != fmt::format("k{}s{}p{}", size(1), size(2), size(3)))
    throw util::InputError("dw follows a 2-D convolution, and takes a window such as k3s1p1");
  for (const auto axis : {2, 3}) dims[axis] = (dims[axis] + size(2) - 1) / size(2);
  if (parts.size() > 2) parts[2] = choose("the data type", parts[2], data_types);
  const auto twice = [&](std::size_t index) { return Dims(2, size(index)); };
  return {.algorithm = "dw",
          .operand = {dims, parts.size() > 2 ? parts[2] : "f32", "any"},
          .window = {twice(1), twice(2), {0, 0}, twice(3)}};
}

PostOp parse_post_op(const Problem& problem, std::vector<std::string>& parts) {
  parts[0] = choose("the post-op",
                    util::replace_all(util::replace_all(parts[0], "eltwise_", ""), "binary_", ""),
                    fmt::format("sum prelu dw {} {}", eltwise_algorithms, binary_algorithms));
  if (util::is_listed(parts[0], binary_algorithms)) {
    return parse_binary(problem, parts);
  }
  if (parts[0] == "prelu") return parse_prelu(problem, parts);
  if (parts[0] == "dw") return parse_depthwise(problem, parts);
  const bool sum = parts[0] == "sum";
  if (sum && parts.size() == 4) {
    if (util::lower(parts[3]) != problem.destination.type && parts[3] != "undef")
      throw util::InputError("upgate's sum reads the destination in the destination's own type");
    parts.pop_back();
  }
  check_length(parts, 1, 3, sum ? "sum[:SCALE[:ZERO_POINT]]" : "ALGORITHM[:ALPHA[:BETA]]");
  const float usual_alpha = sum ? 1 : 0;
  PostOp post_op{.algorithm = sum ? "sum" : "eltwise_" + parts[0],
                 .alpha = parts.size() > 1 ? parse_float(parts[0], parts[1]) : usual_alpha,
                 .beta = parts.size() > 2 ? parse_float(parts[0], parts[2]) : 0};
  if (sum && parts.size() > 2 && !util::parse_number<std::int16_t>(parts[2]))
    throw util::InputError("a sum's zero point needs a whole number");
  parts.resize(1);
  if (post_op.alpha != usual_alpha || post_op.beta != 0) parts.push_back(float_text(post_op.alpha));
  if (post_op.beta != 0) parts.push_back(float_text(post_op.beta));
  return post_op;
}

// `varying` are the arguments that may have a value for each channel. In a reorder, all may.
std::vector<Quantisation> read_quantisation(const Problem& problem, std::string_view text,
                                            std::string_view varying,
                                            float (*read_value)(const std::string&)) {
  const std::string_view arguments = problem.weights.present()  ? "src wei dst"
                                     : problem.kind == "binary" ? "src src1"
                                                                : "src dst";
  std::map<std::string, Quantisation> given;
  for (const auto& entry : attribute_entries(text)) {
    const auto parts = util::split(entry, ':');
    constexpr auto form = "ARGUMENT:common:VALUE or ARGUMENT:per_oc";
    check_length(parts, 2, 3, form);
    const auto argument = choose("the argument", parts[0] == "src0" ? "src" : parts[0], arguments);
    const bool of_weights = argument == "wei";
    const bool may_vary = util::contains(varying, argument) || problem.kind == "reorder";
    const auto mask_of = [&](const std::string& policy) {
      return policy == "common" ? 0
             : of_weights       ? channel_mask_of_weights(problem)
                                : operand_mask(problem, policy);
    };
    const auto* policies = !may_vary    ? "common"
                           : of_weights ? "common per_oc"
                                        : "common per_oc per_dim_0 per_dim_1 per_dim_01";
    // The latest benchdnn also takes a policy's mask for its name.
    auto policy = parts[1];
    for (const auto& name : util::words(policies)) {
      if (util::parse_number<int>(policy) == mask_of(name)) policy = name;
    }
    policy = choose("the policy", policy, policies);
    const bool common = policy == "common";
    check_length(parts, common ? 3 : 2, common ? 3 : 2, form);
    const auto rank = problem.destination.dims.size();
    const int mask = mask_of(policy);
    if (!of_weights && (mask >= 1 << rank || (problem.weights.present() && (mask & 1) != 0)))
      throw util::InputError(fmt::format("{} does not fit this problem", entry));
    given[argument] = {of_weights ? "weights" : argument, mask, common ? read_value(parts[2]) : 0};
  }
  std::vector<Quantisation> ordered;
  for (const auto& argument : util::words(arguments)) {
    if (given.contains(argument)) ordered.push_back(given[argument]);
  }
  return ordered;
}

std::string quantisation_text(const std::vector<Quantisation>& list) {
  std::vector<std::string> parts;
  for (const auto& [operand, mask, value] : list) {
    const bool of_weights = operand == "weights";
    const auto policy = mask == 0    ? "common:" + float_text(value)
                        : of_weights ? "per_oc"
                        : mask == 1  ? "per_dim_0"
                        : mask == 3  ? "per_dim_01"
                                     : "per_dim_1";
    parts.push_back(fmt::format("{}:{}", of_weights ? "wei" : operand, policy));
  }
  return util::join(parts, "+");
}

}  // namespace

std::string choose(std::string_view what, std::string_view typed, std::string_view choices) {
  const auto valid = util::words(choices);
  for (const auto& choice : valid) {
    if (util::lower(choice) == util::lower(typed)) return choice;
  }
  throw util::InputError(fmt::format("{} '{}' is not one that upgate runs. Use one of: {}", what,
                                     typed, fmt::join(valid, ", ")));
}

float parse_float(std::string_view what, std::string_view typed) {
  const auto value = util::parse_number<float>(typed);
  if (!value || !std::isfinite(*value)) {
    throw util::InputError(fmt::format("{} needs a number, not '{}'", what, typed));
  }
  return *value;
}

std::vector<std::string> attribute_entries(std::string_view text) {
  std::vector<std::string> entries(1);
  for (const char c : text) {
    auto& entry = entries.back();
    const bool in_exponent =
        entry.size() > 1 && entry.back() == 'e' && util::is_digit(entry.end()[-2]);
    if (c != '+') {
      entry += c;
    } else if (!in_exponent) {
      entries.emplace_back();
    }
  }
  return entries;
}

void check_fpmath(const Problem& problem, std::string_view text) {
  const auto parts = util::split(util::lower(text), ':');
  check_length(parts, 1, 2, "MODE[:APPLY_TO_INTEGERS]");
  const auto mode = choose("the fpmath mode", parts[0], "strict bf16 f16 tf32 any");
  const bool applies_to_integers = parts.size() > 1 && parts[1] != "false" && parts[1] != "0";
  const auto& weights =
      problem.kind == "rnn" ? problem.recurrence.weights_type : problem.weights.type;
  // It only lets the factors of a product be converted to the mode's type.
  const auto is_kept = [&](const std::string& type) {
    return type.ends_with('8') ? !applies_to_integers : mode == "strict" || mode == type;
  };
  if (weights.empty() || (is_kept(weights) && is_kept(problem.sources[0].type))) return;
  throw util::InputError(
      "upgate does not run the attribute fpmath. Leave it out for strict arithmetic");
}

std::string add_scales(Problem& problem, std::string_view text) {
  problem.scales = read_quantisation(problem, text, "wei", [](const std::string& typed) {
    const float value = parse_float("a scale", typed);
    if (value <= 0) throw util::InputError(fmt::format("the scale {} must be above 0", typed));
    return value;
  });
  return quantisation_text(problem.scales);
}

std::string add_zero_points(Problem& problem, std::string_view text) {
  if (!problem.weights.present() && problem.kind != "reorder")
    throw util::InputError(fmt::format("--{} takes no zero points", problem.kind));
  problem.zero_points = read_quantisation(problem, text, "src dst", [](const std::string& typed) {
    const auto value = util::parse_number<std::int16_t>(typed);
    if (!value)
      throw util::InputError(fmt::format("a zero point needs a whole number, not '{}'", typed));
    return static_cast<float>(*value);
  });
  return quantisation_text(problem.zero_points);
}

std::string add_post_ops(Problem& problem, std::string_view text) {
  std::vector<std::string> shortest;
  for (const auto& entry : attribute_entries(text)) {
    auto parts = util::split(entry, ':');
    problem.post_ops.push_back(parse_post_op(problem, parts));
    shortest.push_back(util::join(parts, ":"));
  }
  const auto& post_ops = problem.post_ops;
  if (const auto fused = std::ranges::count(post_ops, "dw", &PostOp::algorithm); fused > 0) {
    const auto eltwise = std::ranges::count_if(
        post_ops, [](const PostOp& post_op) { return post_op.algorithm.starts_with("eltwise_"); });
    if (eltwise + 1 != std::ssize(post_ops) || !problem.scales.empty() ||
        !problem.zero_points.empty())
      throw util::InputError(
          "upgate runs one dw post-op, with no other attributes than eltwise ones");
  }
  if (shortest.size() > most_post_ops) {
    throw util::InputError(fmt::format("oneDNN takes at most {} post-ops", most_post_ops));
  }
  return util::join(shortest, "+");
}

}  // namespace upgate::cases
