#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "cases/attributes.hpp"
#include "cases/line.hpp"
#include "cases/verbose/line_writer.hpp"
#include "util/text.hpp"

// Scales, zero points, and the output scale that releases before 3.0 had in place of scales.
namespace upgate::cases::attributes {
namespace {

constexpr auto other_types = "upgate runs scales in f32 and zero points in s32 only";

int channel_mask_of_weights(const Problem& problem) {
  if (primitive_named(problem.kind).channel_axis == ChannelAxis::columns)
    return policy_mask(problem, "per_oc");
  const bool grouped = problem.weights.dims.size() > problem.sources[0].dims.size();
  return grouped ? 3 : 1;
}

// `varying` lists the arguments that may have a value for each channel.
std::vector<Quantisation> read_quantisation(const Problem& problem, std::string_view text,
                                            std::string_view varying,
                                            float (*read_value)(const std::string&)) {
  const auto& primitive = primitive_named(problem.kind);
  const std::string_view arguments = primitive.has_weights           ? "src wei dst"
                                     : primitive.scales_both_sources ? "src src1"
                                                                     : "src dst";
  std::map<std::string, Quantisation> given;
  for (const auto& parts : typed_entries(text)) {
    constexpr auto form = "ARGUMENT:common:VALUE or ARGUMENT:per_oc";
    check_length(parts, 2, 3, form);
    const auto argument = choose("the argument", parts[0] == "src0" ? "src" : parts[0], arguments);
    const bool of_weights = argument == "wei";
    const bool may_vary = util::contains(varying, argument) || primitive.quantises;
    const auto mask_of = [&](const std::string& policy) {
      return policy == "common" ? 0
             : of_weights       ? channel_mask_of_weights(problem)
                                : policy_mask(problem, policy);
    };
    const auto* policies = !may_vary    ? "common"
                           : of_weights ? "common per_oc"
                                        : "common per_oc per_dim_0 per_dim_1 per_dim_01";
    // The latest benchdnn also takes a policy's mask in place of its name.
    auto policy = parts[1];
    for (const auto& name : util::words(policies)) {
      if (util::parse_number<int>(policy) == mask_of(name)) policy = name;
    }
    policy = choose("the policy", policy, policies);
    const bool common = policy == "common";
    check_length(parts, common ? 3 : 2, common ? 3 : 2, form);
    const auto rank = problem.destination.dims.size();
    const int mask = mask_of(policy);
    if (!of_weights && (mask >= 1 << rank || (primitive.has_weights && (mask & 1) != 0)))
      refuse("{} does not fit this problem", fmt::join(parts, ":"));
    given[argument] = {of_weights ? "weights" : argument, mask, common ? read_value(parts[2]) : 0};
  }
  std::vector<Quantisation> ordered;
  for (const auto& argument : util::words(arguments)) {
    if (given.contains(argument)) ordered.push_back(given[argument]);
  }
  return ordered;
}

std::string quantisation_text(const std::vector<Quantisation>& list) {
  Strings entries;
  for (const auto& [operand, mask, value] : list) {
    const bool of_weights = operand == "weights";
    const auto policy = mask == 0    ? "common:" + float_text(value)
                        : of_weights ? "per_oc"
                        : mask == 1  ? "per_dim_0"
                        : mask == 3  ? "per_dim_01"
                                     : "per_dim_1";
    entries.push_back(fmt::format("{}:{}", of_weights ? "wei" : operand, policy));
  }
  return util::join(entries, "+");
}

std::string parse_scales(Problem& problem, std::string_view text) {
  problem.scales = read_quantisation(problem, text, "wei", [](const std::string& typed) {
    const float value = parse_float("a scale", typed);
    if (value <= 0) refuse("the scale {} must be above 0", typed);
    return value;
  });
  return quantisation_text(problem.scales);
}

std::string parse_zero_points(Problem& problem, std::string_view text) {
  if (const auto& primitive = primitive_named(problem.kind);
      !primitive.has_weights && !primitive.quantises)
    refuse("--{} takes no zero points", problem.kind);
  problem.zero_points = read_quantisation(problem, text, "src dst", [](const std::string& typed) {
    const auto value = util::parse_number<std::int16_t>(typed);
    if (!value) refuse("a zero point needs a whole number, not '{}'", typed);
    return static_cast<float>(*value);
  });
  return quantisation_text(problem.zero_points);
}

// A star meant that the value comes at run time, as it always does in 3.x. A value behind a policy
// that varies only seeded benchdnn's data.
std::string respelled_quantisation(Entry parts, std::string_view usual_type) {
  if (parts.size() < 2) return util::join(parts, ":");
  for (auto& part : parts) std::erase(part, '*');
  auto& policy = parts[1] = util::lower(parts[1]);
  if (policy == "none") return {};
  if (policy == "0") policy = "common";
  const bool is_common = policy == "common";
  if (parts.size() > 2 && parts.back() == usual_type) parts.pop_back();
  if (!is_common && parts.size() == 3 && util::parse_number<float>(parts[2])) parts.pop_back();
  if (parts.size() > (is_common ? 3U : 2U)) refuse("{}, and none in groups", other_types);
  return util::join(parts, ":");
}

std::string respelled_scale(const Respelling& /*line*/, Entry parts) {
  if (parts.size() == 2 && util::lower(parts[1]) == "common") parts.emplace_back("1");
  return respelled_quantisation(parts, "f32");
}

// The 2 of "src:2" was a value in 1.x, and is a mask in the latest releases.
std::string respelled_zero_point(const Respelling& line, Entry parts) {
  if (parts.size() == 2 && (line.has_bare_zero_points || parts[1].ends_with('*'))) {
    parts.insert(parts.begin() + 1, "common");
  } else if (parts.size() == 2 && util::parse_number<int>(parts[1])) {
    refuse(
        "the zero point {0}:{1} may be a value or a mask. Write {0}:common:{1}, or {0}:per_dim_1",
        parts[0], parts[1]);
  }
  return respelled_quantisation(parts, "s32");
}

// Older releases joined the entries by "_".
void respell_list(Respelling& line, const std::string& option, Respelling::OfEntry respell) {
  auto& value = line.options[option];
  value = util::replace_all(value, {{"_src", "+src"}, {"_wei", "+wei"}, {"_dst", "+dst"}});
  line.rewrite_entries(option, respell);
}

void respell_output_scale(Respelling& line) {
  auto parts = util::split(line.extract("attr-oscale"), ':');
  if (parts[0].empty()) return;
  if (line.has_weights && util::lower(parts[0]) == "per_dim_1") parts[0] = "per_oc";
  const std::string argument = line.has_weights ? "wei" : "src";
  parts.insert(parts.begin(), argument);
  auto& scales = line.options["attr-scales"];
  if (util::contains(util::lower(scales), argument + ":"))
    refuse("--attr-oscale is the older form of --attr-scales={}. Give one", argument);
  scales = util::join_filled({scales, respelled_scale(line, parts)}, "+");
}

// Has the line note it if the case's `list` varies along other axes than the logged mask.
void check_mask(verbose::LineWriter& line, std::vector<Quantisation> Problem::* list,
                const std::string& argument, int mask) {
  line.checks.emplace_back([=, &line](const Problem& problem) {
    const auto* found =
        util::find(problem.*list, argument == "wei" ? "weights" : argument, &Quantisation::operand);
    if (found != nullptr && found->mask != mask)
      line.note(fmt::format(
          "in --{}, scales or zero points vary by channel, where the log has other axes",
          problem.kind));
  });
}

// An entry is ARGUMENT:MASK. A value follows before 3.0, and later a type and groups.
void add_logged(verbose::LineWriter& line, const Entry& entry, bool is_scale) {
  auto& list = line.attributes[is_scale ? "scales" : "zero-points"];
  auto argument = entry[0] == "src0" ? "src" : entry[0];
  // Before 2.3, the scale of the second source is logged under the name of the first.
  if (line.primitive.scales_both_sources && argument == "src" && !list.empty()) argument = "src1";
  const auto mask = part_of(entry, 1);
  auto value = part_of(entry, 2);
  const auto number = util::parse_number<float>(value);
  if (entry.size() > 3 && entry[3] != "host_scalar")
    throw verbose::Unreplayable("upgate runs no scales or zero points in groups");
  if (entry.size() > 3)
    line.note("scales and zero points that were host scalars are passed in memory");
  if (!number && !value.empty() && value != "*" && value != (is_scale ? "f32" : "s32"))
    throw verbose::Unreplayable(other_types);
  check_mask(line, is_scale ? &Problem::scales : &Problem::zero_points, argument,
             util::parse_number<int>(mask).value_or(0));
  if (mask == "0" || mask == "common") {
    // Before 2.4, a scale that comes at run time is logged as NaN. Later, a tiny scale shows as 0.
    if (!number || std::isnan(*number) || (is_scale && *number == 0)) {
      line.note("scales and zero points have stand-in values, since the log has none");
      value = !is_scale ? "1" : argument == "dst" ? "2" : "0.25";
    }
    list.push_back(argument + ":common:" + value);
    return;
  }
  static const std::map<std::string, std::string> policies{
      {"1", "per_dim_0"}, {"2", "per_dim_1"}, {"3", "per_dim_01"}};
  // Columns are a single axis, and never the first.
  const auto axes = util::parse_number<unsigned>(mask).value_or(0);
  const bool by_channel = line.primitive.channel_axis == ChannelAxis::columns
                              ? axes > 1 && std::has_single_bit(axes)
                              : argument == "wei";
  if (!by_channel && !policies.contains(mask))
    throw verbose::Unreplayable("upgate runs no scales or zero points with such a mask");
  list.push_back(argument + ":" + (by_channel ? "per_oc" : policies.at(mask)));
}

template <bool is_scale>
void quantisation_from_log(verbose::LineWriter& line, const std::string& value) {
  for (const auto& entry : logged_entries(value)) add_logged(line, entry, is_scale);
}

void output_scale_from_log(verbose::LineWriter& line, const std::string& value) {
  const auto entries = logged_entries(value);
  if (entries.size() != 1) verbose::refuse_attribute("oscale");
  auto entry = entries[0];
  entry.insert(entry.begin(), line.primitive.has_weights ? "wei" : "src");
  add_logged(line, entry, true);
  // The mask is over the destination, where 2 means the channels, just as per_oc does for weights.
  if (line.primitive.has_weights && entry[1] == "2") line.checks.pop_back();
}

template <bool is_scale>
std::string mask_statements(const Problem& problem, const Naming& /*name*/) {
  std::string text;
  for (const auto& given : is_scale ? problem.scales : problem.zero_points)
    text += fmt::format("attr.set_{}_mask({}, {});\n", is_scale ? "scales" : "zero_points",
                        argument_macro(given.operand), given.mask);
  return text;
}

}  // namespace

Attribute scales() {
  return {.name = "scales",
          .parse = parse_scales,
          .respell = [](auto& line) { respell_list(line, "attr-scales", respelled_scale); },
          .from_log = quantisation_from_log<true>,
          .statements = mask_statements<true>};
}

Attribute zero_points() {
  return {
      .name = "zero-points",
      .parse = parse_zero_points,
      .respell = [](auto& line) { respell_list(line, "attr-zero-points", respelled_zero_point); },
      .from_log = quantisation_from_log<false>,
      .statements = mask_statements<false>};
}

Attribute output_scale() {
  return {.name = "oscale", .respell = respell_output_scale, .from_log = output_scale_from_log};
}

}  // namespace upgate::cases::attributes
