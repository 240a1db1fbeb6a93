#include "cases/attributes.hpp"
#include "cases/case.hpp"
#include "cases/data_types.hpp"
#include "cases/line.hpp"
#include "cases/verbose/line_writer.hpp"
#include "util/text.hpp"

// The fpmath mode lets the library convert the factors of a product to a narrower type. upgate
// never sets the mode, so it drops a value that has no effect, and refuses any other.
namespace upgate::cases::attributes {
namespace {

std::string parse_fpmath(Problem& problem, std::string_view value) {
  const auto parts = util::split(util::lower(value), ':');
  check_length(parts, 1, 2, "MODE[:APPLY_TO_INTEGERS]");
  const auto mode = choose("the fpmath mode", parts[0], "strict bf16 f16 tf32 any");
  const bool applies_to_integers = parts.size() > 1 && parts[1] != "false" && parts[1] != "0";
  const auto is_kept = [&](const std::string& type) {
    return data_type(type).is_quantised() ? !applies_to_integers : mode == "strict" || mode == type;
  };
  const auto& weights = weights_type(problem);
  if (weights.empty() || (is_kept(weights) && is_kept(problem.sources[0].type))) return {};
  refuse("upgate does not run the attribute fpmath. Leave it out for strict arithmetic");
}

void fpmath_from_log(verbose::LineWriter& line, const std::string& value) {
  if (!util::is_word(value, ":")) verbose::refuse_as_damaged();
  line.attributes["fpmath"] = {value};
}

}  // namespace

Attribute fpmath() {
  return {.name = "fpmath",
          .parse = parse_fpmath,
          .is_for_all = true,
          .from_log = fpmath_from_log,
          .other_log_name = "fpmath-mode",
          .log_note = "the fpmath mode is left out where it has no effect"};
}

}  // namespace upgate::cases::attributes
