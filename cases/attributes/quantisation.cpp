#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "cases/attributes.hpp"
#include "cases/data_types.hpp"
#include "cases/line.hpp"
#include "cases/shapes.hpp"
#include "cases/verbose/line_writer.hpp"
#include "util/text.hpp"

// Scales, zero points, and the output scale that releases before 3.0 had in place of scales.
namespace upgate::cases::attributes {
namespace {

// What scales and zero points differ in.
struct Sort {
  std::string_view types;  // the first is the default
  std::string_view
      varying;  // the arguments of a convolution that may have a value for each channel
  float (*read_value)(const std::string& typed, const DataType& type);

  [[nodiscard]] std::string usual_type() const { return util::words(types).front(); }
};

float read_scale(const std::string& typed, const DataType& /*type*/) {
  const float value = parse_float("a scale", typed);
  if (value <= 0) refuse("the scale {} must be above 0", typed);
  return value;
}

float read_zero_point(const std::string& typed, const DataType& type) {
  const auto value = util::parse_number<std::int16_t>(typed);
  if (!value) refuse("a zero point needs a whole number, not '{}'", typed);
  if (*value < type.lowest || *value > type.highest)
    refuse("the zero point {} does not fit into {}", typed, type.name);
  return *value;
}

constexpr Sort of_scales{"f32 bf16 f16 e8m0 f8_e5m2 f8_e4m3", "wei", read_scale};
constexpr Sort of_zero_points{"s32 s8 u8 s4 u4", "src dst", read_zero_point};

bool has_columns(const Problem& problem) {
  return primitive_named(problem.kind).channel_axis == ChannelAxis::columns;
}

// Whether a value may vary along any axes, and be shared by a group.
bool takes_any_mask(const Problem& problem) {
  return has_columns(problem) || primitive_named(problem.kind).quantises;
}

std::string arguments_of(const Problem& problem) {
  const auto& primitive = primitive_named(problem.kind);
  if (primitive.has_weights) return "src wei dst";
  if (!primitive.scales_parts) return primitive.scales_both_sources ? "src src1" : "src dst";
  std::string parts;
  for (std::size_t i = 0; i < problem.sources.size(); ++i) parts += fmt::format("msrc{} ", i);
  return parts;
}

const Dims& quantised_dims(const Problem& problem, const std::string& operand) {
  return (operand == "weights" ? problem.weights
          : operand == "dst"   ? problem.destination
                               : problem.sources[0])
      .dims;
}

// The policies that the operand takes, with their masks. A case's id has the first that fits.
std::vector<std::pair<std::string, int>> policies_of(const Problem& problem, const Sort& sort,
                                                     const std::string& operand) {
  const bool of_weights = operand == "weights";
  const auto rank = quantised_dims(problem, operand).size();
  const int last = 1 << (rank - 1);
  std::vector<std::pair<std::string, int>> policies{{"common", 0}, {"host_scalar", 0}};
  const auto add = [&](std::string_view names) {
    for (const auto& name : util::words(names))
      policies.emplace_back(name, name == "per_tensor" ? 2 * last - 1 : policy_mask(problem, name));
  };
  if (has_columns(problem)) {
    for (const auto& name : util::words(of_weights ? "per_oc per_dim_1" : "per_dim_1 per_oc"))
      policies.emplace_back(name, last);
    policies.emplace_back("per_ocic", last | last / 2);
    add("per_tensor");
  } else if (takes_any_mask(problem)) {
    add("per_dim_0 per_dim_1 per_dim_01 per_dim_2 per_dim_3 per_tensor per_oc");
  } else if (util::is_listed(of_weights ? "wei" : operand, sort.varying)) {
    if (of_weights) policies.emplace_back("per_oc", rank > problem.sources[0].dims.size() ? 3 : 1);
    if (!of_weights) add("per_dim_1 per_oc");
  }
  return policies;
}

Dims read_groups(const Problem& problem, const Quantisation& given, const std::string& typed) {
  const auto& dims = quantised_dims(problem, given.operand);
  if (!takes_any_mask(problem)) refuse("--{} takes no groups", problem.kind);
  auto groups = parse_dims_list(typed).front();
  if (groups.size() != 2 || dims.size() < 2)
    refuse("the groups need a size for each of the last two axes, such as 32x1");
  for (auto axis = dims.size() - 2; const auto size : groups) {
    if (dims[axis] % size != 0) refuse("a group's size must divide the size of its axis");
    if (size > 1 && (given.mask & (1 << axis)) == 0)
      refuse("a group lies on an axis that the mask lacks. Use per_tensor");
    ++axis;
  }
  return groups;
}

Quantisation read_entry(const Problem& problem, const Sort& sort, const Entry& parts) {
  constexpr auto form = "ARGUMENT:common:VALUE[:TYPE] or ARGUMENT:POLICY[:TYPE[:GROUPS]]";
  check_length(parts, 2, 4, form);
  const auto argument =
      choose("the argument", parts[0] == "src0" ? "src" : parts[0], arguments_of(problem));
  Quantisation given{util::replace_all(argument, {{"wei", "weights"}, {"msrc", "part:"}})};
  const auto policies = policies_of(problem, sort, given.operand);
  // The latest benchdnn also takes a mask in place of a policy's name.
  const auto mask = util::parse_number<unsigned short>(parts[1]);
  const auto* policy = util::find_if(
      policies, [&](auto& each) { return mask ? each.second == *mask : each.first == parts[1]; });
  if (policy == nullptr && !(mask && takes_any_mask(problem)))
    refuse_choice("the policy", parts[1],
                  util::join(policies, " ", [](auto& each) { return each.first; }));
  given.mask = policy != nullptr ? policy->second : mask.value_or(0);
  given.is_host_scalar = parts[1] == "host_scalar";
  if (given.mask >= 1 << quantised_dims(problem, given.operand).size())
    refuse("{} does not fit this problem", fmt::join(parts, ":"));
  const bool is_common = given.mask == 0;
  check_length(parts, is_common ? 3 : 2, 4, form);
  given.type = choose("the type", part_of(parts, is_common ? 3 : 2, sort.usual_type()), sort.types);
  if (is_common) given.value = sort.read_value(parts[2], data_type(given.type));
  if (!is_common && parts.size() == 4) given.groups = read_groups(problem, given, parts[3]);
  return given;
}

std::string quantisation_text(const Problem& problem, const Sort& sort, const Quantisation& given) {
  const auto policies = policies_of(problem, sort, given.operand);
  const auto* policy =
      util::find_if(policies, [&](auto& each) { return each.second == given.mask; });
  Entry parts{util::replace_all(given.operand, {{"weights", "wei"}, {"part:", "msrc"}}),
              given.is_host_scalar ? "host_scalar"
              : policy != nullptr  ? policy->first
                                   : std::to_string(given.mask)};
  if (given.mask == 0) parts.push_back(float_text(given.value));
  // Without its type, a zero point's mask would read as a value.
  if (given.type != sort.usual_type() || !given.groups.empty() || policy == nullptr)
    parts.push_back(given.type);
  if (!given.groups.empty()) parts.push_back(dims_text({given.groups}));
  return util::join(parts, ":");
}

// Returns the shortest form.
std::string read_list(const Problem& problem, const Sort& sort, std::string_view text,
                      std::vector<Quantisation>& list) {
  std::map<std::string, Quantisation> given;
  for (const auto& parts : typed_entries(text)) {
    const auto entry = read_entry(problem, sort, parts);
    given[util::replace_all(entry.operand, {{"weights", "wei"}, {"part:", "msrc"}})] = entry;
  }
  for (const auto& argument : util::words(arguments_of(problem))) {
    if (given.contains(argument)) list.push_back(given[argument]);
  }
  return util::join(list, "+", [&](auto& each) { return quantisation_text(problem, sort, each); });
}

std::string parse_scales(Problem& problem, std::string_view text) {
  return read_list(problem, of_scales, text, problem.scales);
}

std::string parse_zero_points(Problem& problem, std::string_view text) {
  if (const auto& primitive = primitive_named(problem.kind);
      !primitive.has_weights && !primitive.quantises)
    refuse("--{} takes no zero points", problem.kind);
  return read_list(problem, of_zero_points, text, problem.zero_points);
}

// A star meant that the value comes at run time, as it always does in 3.x. A value behind a policy
// that varies only seeded benchdnn's data.
std::string respelled_quantisation(Entry parts) {
  if (parts.size() < 2) return util::join(parts, ":");
  for (auto& part : parts) std::erase(part, '*');
  auto& policy = parts[1] = util::lower(parts[1]);
  if (policy == "none") return {};
  if (policy == "0") policy = "common";
  if (!util::is_listed(policy, "common host_scalar") && parts.size() > 2 &&
      util::parse_number<float>(parts[2]))
    parts.erase(parts.begin() + 2);
  return util::join(parts, ":");
}

std::string respelled_scale(const Respelling& /*line*/, Entry parts) {
  if (parts.size() == 2 && util::lower(parts[1]) == "common") parts.emplace_back("1");
  return respelled_quantisation(parts);
}

// The 2 of "src:2" was a value in 1.x, and is a mask in the latest releases.
std::string respelled_zero_point(const Respelling& line, Entry parts) {
  if (parts.size() == 2 && (line.has_bare_zero_points || parts[1].ends_with('*'))) {
    parts.insert(parts.begin() + 1, "common");
  } else if (parts.size() == 2 && util::parse_number<int>(parts[1])) {
    refuse("the zero point {0}:{1} may be a value or a mask. Write {0}:common:{1}, or {0}:{1}:s32",
           parts[0], parts[1]);
  }
  return respelled_quantisation(parts);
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
  const auto type = number || value.empty() || value == "*" ? (is_scale ? "f32" : "s32") : value;
  const bool is_host_scalar = entry.back() == "host_scalar";
  const auto groups = is_host_scalar ? "" : part_of(entry, 3);
  if (entry.back().starts_with("dynamic"))
    throw verbose::Unreplayable("upgate runs no scales that the library computes");
  if (!util::is_word(mask + type + groups, "_-")) verbose::refuse_as_damaged();
  check_mask(line, is_scale ? &Problem::scales : &Problem::zero_points, argument,
             util::parse_number<int>(mask).value_or(0));
  if (mask == "0" || mask == "common") {
    // Before 2.4, a scale that comes at run time is logged as NaN. Later, a tiny scale shows as 0.
    if (!number || std::isnan(*number) || (is_scale && *number == 0)) {
      line.note("scales and zero points have stand-in values, since the log has none");
      value = !is_scale ? "1" : argument == "dst" ? "2" : "0.25";
    }
    list.push_back(
        util::join({argument, is_host_scalar ? "host_scalar" : "common", value, type}, ":"));
    return;
  }
  // Older releases of matmul read any single axis but the first as the columns. A source's scales
  // came later.
  const auto axes = util::parse_number<unsigned>(mask).value_or(0);
  const bool by_channel = line.primitive.channel_axis == ChannelAxis::columns
                              ? axes > 1 && std::has_single_bit(axes) && groups.empty() &&
                                    !(is_scale && argument == "src")
                              : argument == "wei";
  list.push_back(util::join_filled({argument, by_channel ? "per_oc" : mask, type, groups}, ":"));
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
  const auto* noun = is_scale ? "scale" : "zero_point";
  for (const auto& given : is_scale ? problem.scales : problem.zero_points) {
    const auto argument = argument_macro(given.operand);
    if (given.is_basic()) {
      text += fmt::format("attr.set_{}s_mask({}, {});\n", noun, argument, given.mask);
    } else if (given.is_host_scalar) {
      text += fmt::format("attr.set_host_{}({}, dt::{});\n", noun, argument, given.type);
    } else {
      text += fmt::format("attr.set_{}s({}, {}, {{{}}}, dt::{});\n", noun, argument, given.mask,
                          fmt::join(given.groups, ", "), given.type);
    }
  }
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
