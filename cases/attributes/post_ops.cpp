#include <fmt/format.h>

#include <algorithm>

#include "cases/attributes.hpp"
#include "cases/data_types.hpp"
#include "cases/line.hpp"
#include "cases/shapes.hpp"
#include "cases/verbose/line_writer.hpp"
#include "util/text.hpp"

// Post-ops: sum, eltwise, binary, PReLU and a fused depthwise convolution.
namespace upgate::cases::attributes {
namespace {

constexpr std::size_t most_post_ops = 32;  // oneDNN's own limit

// Without a tag, a binary's operand is laid out like the destination that it is combined with.
std::string operand_tag(const Problem& problem, const Dims& dims) {
  const auto& destination = problem.destination;
  if (std::ranges::count_if(dims, [](auto size) { return size > 1; }) <= 1) return "abx";
  if (destination.tag == "any")
    return primitive_named(problem.kind).lays_out_post_operand ? "any" : "abx";
  const bool blocked = destination.tag != util::lower(destination.tag);
  return blocked && dims != destination.dims ? "abx" : destination.tag;
}

PostOp parse_binary(const Problem& problem, Entry& parts) {
  check_length(parts, 2, 4, "ALGORITHM:TYPE[:MASK[:TAG]]");
  parts[1] = choose_type(parts[1]);
  if (parts.size() > 2) parts[2] = util::lower(parts[2]);
  const auto dims =
      masked(problem.destination.dims, policy_mask(problem, part_of(parts, 2, "0"), true));
  const bool tagged = part_of(parts, 3, "any") != "any";
  if (part_of(parts, 3) == "grouped" &&
      (problem.group_rows.empty() || dims != problem.destination.dims))
    refuse("the layout 'grouped' needs --grouped, and an operand as large as the destination");
  const auto tag = expand_tag(tagged ? parts[3] : operand_tag(problem, dims), dims.size());
  return {.algorithm = "binary_" + parts[0], .operand = {dims, parts[1], tag}};
}

// A select is written select:TYPE[.MASK[.TAG]]. Its condition is as large as the destination.
PostOp parse_select(const Problem& problem, Entry& parts) {
  check_length(parts, 2, 2, "select:TYPE[.MASK[.TAG]]");
  Entry as_binary{parts[0]};
  util::append(as_binary, util::split(parts[1], '.'));
  auto post_op = parse_binary(problem, as_binary);
  parts[1] = util::join({as_binary.begin() + 1, as_binary.end()}, ".");
  return post_op;
}

// oneDNN wants the slopes laid out with the channels last.
PostOp parse_prelu(const Problem& problem, Entry& parts) {
  check_length(parts, 1, 2, "prelu[:MASK]");
  if (parts.size() > 1) parts[1] = util::lower(parts[1]);
  const auto dims = masked(problem.destination.dims, policy_mask(problem, part_of(parts, 1, "0")));
  return {.algorithm = "prelu", .operand = {dims, "f32", expand_tag("axb", dims.size())}};
}

PostOp parse_depthwise(const Problem& problem, Entry& parts) {
  check_length(parts, 2, 3, "dw:k3s1p1[:TYPE]");
  const auto sizes = util::split(util::replace_all(parts[1], {{"s", "k"}, {"p", "k"}}), 'k');
  const auto size = [&](std::size_t index) -> std::int64_t {
    return sizes.size() == 4 ? util::parse_number<std::int8_t>(sizes[index]).value_or(-1) : -1;
  };
  auto dims = problem.destination.dims;
  if (!primitive_named(problem.kind).fuses_depthwise || dims.size() != 4 || size(1) < 1 ||
      size(2) < 1 || size(3) < 0 || parts[1] != fmt::format("k{}s{}p{}", size(1), size(2), size(3)))
    refuse("dw follows a 2-D convolution, and takes a window such as k3s1p1");
  for (const auto axis : {2, 3}) dims[axis] = (dims[axis] + size(2) - 1) / size(2);
  if (parts.size() > 2) parts[2] = choose_type(parts[2]);
  const auto twice = [&](std::size_t index) { return Dims(2, size(index)); };
  return {.algorithm = "dw",
          .operand = {dims, part_of(parts, 2, "f32"), "any"},
          .window = {twice(1), twice(2), {0, 0}, twice(3)}};
}

// Also rewrites `parts` to their shortest form.
PostOp parse_post_op(const Problem& problem, Entry& parts) {
  parts[0] =
      choose("the post-op", util::replace_all(parts[0], {{"eltwise_", ""}, {"binary_", ""}}),
             fmt::format("sum prelu dw select {} {}", eltwise_algorithms, binary_algorithms));
  if (util::is_listed(parts[0], binary_algorithms)) return parse_binary(problem, parts);
  if (parts[0] == "select") return parse_select(problem, parts);
  if (parts[0] == "prelu") return parse_prelu(problem, parts);
  if (parts[0] == "dw") return parse_depthwise(problem, parts);
  const bool sum = parts[0] == "sum";
  if (sum && parts.size() == 4) {
    if (util::lower(parts[3]) != problem.destination.type && parts[3] != "undef")
      refuse("upgate's sum reads the destination in the destination's own type");
    parts.pop_back();
  }
  check_length(parts, 1, 3, sum ? "sum[:SCALE[:ZERO_POINT]]" : "ALGORITHM[:ALPHA[:BETA]]");
  const float usual_alpha = sum ? 1 : 0;
  PostOp post_op{.algorithm = sum ? "sum" : "eltwise_" + parts[0],
                 .alpha = parts.size() > 1 ? parse_float(parts[0], parts[1]) : usual_alpha,
                 .beta = parts.size() > 2 ? parse_float(parts[0], parts[2]) : 0};
  if (sum && parts.size() > 2 && !util::parse_number<std::int16_t>(parts[2]))
    refuse("a sum's zero point needs a whole number");
  parts.resize(1);
  if (post_op.alpha != usual_alpha || post_op.beta != 0) parts.push_back(float_text(post_op.alpha));
  if (post_op.beta != 0) parts.push_back(float_text(post_op.beta));
  return post_op;
}

std::string parse_post_ops(Problem& problem, std::string_view text) {
  Strings shortest;
  for (auto& parts : typed_entries(text)) {
    problem.post_ops.push_back(parse_post_op(problem, parts));
    shortest.push_back(util::join(parts, ":"));
  }
  const auto& post_ops = problem.post_ops;
  if (util::has(post_ops, "dw", &PostOp::algorithm)) {
    const auto eltwise = std::ranges::count_if(
        post_ops, [](const PostOp& post_op) { return post_op.algorithm.starts_with("eltwise_"); });
    if (eltwise + 1 != std::ssize(post_ops) || !problem.scales.empty() ||
        !problem.zero_points.empty())
      refuse("upgate runs one dw post-op, with no other attributes than eltwise ones");
  }
  if (shortest.size() > most_post_ops) refuse("oneDNN takes at most {} post-ops", most_post_ops);
  return util::join(shortest, "+");
}

std::string respelled_post_op(const Respelling& line, Entry parts) {
  const auto name = util::replace_all(util::lower(parts[0]), "eltwise_", "");
  if (name.starts_with("dw_")) parts[0] = "dw:" + name.substr(3);
  // Before a sum had a zero point, its type stood in that place.
  if (name == "sum" && parts.size() == 3 && find_data_type(parts[2]) != nullptr)
    parts.insert(parts.begin() + 2, "0");
  const Curve typed{name, part_of(parts, 1, "0"), part_of(parts, 2, "0")};
  const auto curve = line.renamed(typed);
  if (parts.size() > 4 || (!curve && !util::is_listed(name, eltwise_algorithms)))
    return util::join(parts, ":");
  // Before 3.0, an eltwise entry may scale its result.
  const bool scales = parts.size() == 4 && parse_float(name, parts[3]) != 1;
  const auto [algorithm, alpha, beta] = curve.value_or(typed);
  return util::join({algorithm, alpha, beta}, ":") + (scales ? "+linear:" + parts[3] : "");
}

// Before 3.0, an eltwise entry has a scale, with which frameworks quantised the destination.
void add_logged_eltwise(verbose::LineWriter& line, const Entry& entry, bool is_last) {
  auto& list = line.attributes["post-ops"];
  const auto [name, alpha, beta] =
      verbose::logged_curve({entry[0], part_of(entry, 1, "0"), part_of(entry, 2, "0")});
  list.push_back(fmt::format("{}:{}:{}", name, alpha, beta));
  const auto scale = util::parse_number<float>(part_of(entry, 3, "1")).value_or(0);
  if (scale == 1) return;
  if (is_last && scale > 0 && line.primitive.has_weights) {
    line.attributes["scales"].push_back(fmt::format("dst:common:{:f}", 1 / scale));
  } else {
    list.push_back("linear:" + entry[3]);
  }
}

// A case cannot give strides to the operand of the post-op that is added next.
void check_operand(verbose::LineWriter& line, const verbose::Memory& operand) {
  if (operand.strides.empty()) return;
  const auto index = line.attributes["post-ops"].size();
  line.checks.emplace_back([=, &line](const Problem& problem) {
    if (index >= problem.post_ops.size()) verbose::refuse_as_damaged();
    if (!verbose::has_no_gaps(operand, problem.post_ops[index].operand.dims))
      throw verbose::Unreplayable("upgate runs no post-op on a strided operand");
    line.note(verbose::unit_strides);
  });
}

void add_logged_post_op(verbose::LineWriter& line, Entry entry, bool is_last) {
  const auto name = entry[0];
  if (name.starts_with("eltwise_")) return add_logged_eltwise(line, entry, is_last);
  if (name == "sum" && entry.size() > 2 && !util::parse_number<int>(entry.back())) {
    line.note("a fused sum reads the destination in the destination's own type");
    entry.pop_back();
  }
  if (name.starts_with("dw_")) entry.insert(entry.erase(entry.begin()), {"dw", name.substr(3)});
  if (entry[0] == "dw" && entry.size() > 3) {
    line.note("a fused depthwise layer runs without its scales");
    entry.resize(3);
  }
  if (name.starts_with("binary_")) {
    check_operand(line, {.tag = part_of(entry, 3), .strides = part_of(entry, 4)});
    if (entry.size() == 5) entry.pop_back();
  }
  if (name == "prelu" && part_of(entry, 1) == "0") entry.pop_back();
  if (part_of(entry, 3) == "any") entry.pop_back();
  if (name.starts_with("binary_") && entry.size() == 3 && entry[2] == "0") entry.pop_back();
  if (name == "binary_select" && entry.size() > 1)
    entry = {name, util::join({entry.begin() + 1, entry.end()}, ".")};
  line.attributes["post-ops"].push_back(util::join(entry, ":"));
}

void post_ops_from_log(verbose::LineWriter& line, const std::string& value) {
  const auto entries = logged_entries(value);
  for (const auto& entry : entries) add_logged_post_op(line, entry, &entry == &entries.back());
}

std::string post_op_call(const Problem& problem, int index, const Naming& name) {
  const auto& [algorithm, alpha, beta, operand, window] = problem.post_ops[index];
  if (algorithm == "sum")
    return fmt::format("sum({}, {})", float_literal(alpha), static_cast<int>(beta));
  if (algorithm == "dw") {
    return fmt::format("dw(dt::{}, dt::{}, dt::{}, {}, {}, {})", problem.weights.type,
                       problem.bias.present() ? "f32" : "undef", operand.type, window.kernel[0],
                       window.strides[0], window.pad_before[0]);
  }
  if (algorithm == "prelu") return fmt::format("prelu({})", mask_of(operand.dims));
  if (algorithm == "binary_select") {
    return fmt::format("binary(algorithm::{}, {}, {})", algorithm,
                       name(fmt::format("binary:{}", index)),
                       name(fmt::format("condition:{}", index)));
  }
  if (operand.present())
    return fmt::format("binary(algorithm::{}, {})", algorithm,
                       name(fmt::format("binary:{}", index)));
  return fmt::format("eltwise(algorithm::{}, {}, {})", algorithm, float_literal(alpha),
                     float_literal(beta));
}

std::string post_op_statements(const Problem& problem, const Naming& name) {
  if (problem.post_ops.empty()) return {};
  std::string text = "post_ops ops;\n";
  for (int index = 0; index < std::ssize(problem.post_ops); ++index)
    text += fmt::format("ops.append_{};\n", post_op_call(problem, index, name));
  return text + "attr.set_post_ops(ops);\n";
}

}  // namespace

Attribute post_ops() {
  return {.name = "post-ops",
          .parse = parse_post_ops,
          .respell = [](auto& line) { line.rewrite_entries("attr-post-ops", respelled_post_op); },
          .from_log = post_ops_from_log,
          .statements = post_op_statements};
}

}  // namespace upgate::cases::attributes
