#include "cases/attributes.hpp"
#include "cases/case.hpp"
#include "cases/data_types.hpp"
#include "cases/line.hpp"
#include "cases/verbose/line_writer.hpp"
#include "util/text.hpp"

// The modes that relax the arithmetic. The fpmath mode lets the library convert the factors of a
// product, and the accumulation mode lets it keep sums in a narrower type.
namespace upgate::cases::attributes {
namespace {

// Frameworks set the mode on every primitive, so one that has no effect is dropped.
std::string parse_fpmath(Problem& problem, std::string_view value) {
  const auto parts = util::split(util::lower(value), ':');
  check_length(parts, 1, 2, "MODE[:APPLY_TO_INTEGERS]");
  const auto mode = choose("the fpmath mode", parts[0], "strict bf16 f16 tf32 any");
  const bool converts_integers =
      util::is_listed(choose("the flag", part_of(parts, 1, "false"), "false true 0 1"), "true 1");
  const auto is_kept = [&](const std::string& type) {
    return data_type(type).is_quantised() ? !converts_integers : mode == "strict" || mode == type;
  };
  const auto& weights = weights_type(problem);
  if (weights.empty() || (is_kept(weights) && is_kept(problem.sources[0].type))) return {};
  if (mode != "strict") problem.arithmetic.fpmath = mode;
  problem.arithmetic.converts_integers = converts_integers;
  return mode + (converts_integers ? ":true" : "");
}

void fpmath_from_log(verbose::LineWriter& line, const std::string& value) {
  if (!util::is_word(value, ":")) verbose::refuse_as_damaged();
  line.attributes["fpmath"] = {value};
  line.checks.emplace_back([&line](const Problem& problem) {
    if (problem.arithmetic.fpmath.empty() && !problem.arithmetic.converts_integers)
      line.note("the fpmath mode is left out where it has no effect");
  });
}

std::string fpmath_statements(const Problem& problem, const Naming& /*name*/) {
  const auto& [mode, converts_integers, accumulation] = problem.arithmetic;
  if (mode.empty() && !converts_integers) return {};
  return fmt::format("attr.set_fpmath_mode(fpmath_mode::{}{});\n", mode.empty() ? "strict" : mode,
                     converts_integers ? ", true" : "");
}

std::string parse_accumulation(Problem& problem, std::string_view value) {
  const auto mode = choose("the accumulation mode", value, "strict relaxed any f32 s32 f16");
  return problem.arithmetic.accumulation = mode == "strict" ? "" : mode;
}

void accumulation_from_log(verbose::LineWriter& line, const std::string& value) {
  if (!util::is_word(value, "")) verbose::refuse_as_damaged();
  line.attributes["acc-mode"] = {value};
}

std::string accumulation_statements(const Problem& problem, const Naming& /*name*/) {
  const auto& mode = problem.arithmetic.accumulation;
  return mode.empty() ? "" : "attr.set_accumulation_mode(accumulation_mode::" + mode + ");\n";
}

}  // namespace

Attribute fpmath() {
  return {.name = "fpmath",
          .parse = parse_fpmath,
          .is_for_all = true,
          .from_log = fpmath_from_log,
          .other_log_name = "fpmath-mode",
          .statements = fpmath_statements};
}

Attribute accumulation() {
  return {.name = "acc-mode",
          .parse = parse_accumulation,
          .is_for_all = true,
          .from_log = accumulation_from_log,
          .other_log_name = "acc",
          .statements = accumulation_statements};
}

}  // namespace upgate::cases::attributes
