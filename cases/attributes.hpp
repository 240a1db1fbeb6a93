#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "cases/primitives.hpp"
#include "util/aliases.hpp"

// The table of attributes. Those that a case can have keep their records in cases/attributes/.
// Shrinking needs nothing from a record: it drops any option, and any entry between plus signs.
namespace upgate::cases {

// A function is null where the attribute has nothing to do.
struct Attribute {
  std::string_view name;  // "scales" is --attr-scales in a line, and attr-scales in a log

  // Adds the option's value to a problem whose tensors are known. Returns the shortest form of the
  // value, for the case's id. Throws InputError.
  std::string (*parse)(Problem&, std::string_view value) = nullptr;
  // It may stand in any line, also in a backward pass or with a primitive that takes no attributes.
  bool is_for_all = false;
  // Rewrites values that other releases of benchdnn spell differently.
  void (*respell)(Respelling&) = nullptr;

  // Adds a logged value to LineWriter::attributes, with the meaning that it has in 3.x. Throws
  // Unreplayable.
  void (*from_log)(verbose::LineWriter&, const std::string& value) = nullptr;
  std::string_view other_log_name;
  std::string_view log_note;  // how the replay differs from any logged call with this attribute

  // C++ statements that set it in `attr`; none if the problem does not have it.
  std::string (*statements)(const Problem&, const Naming&) = nullptr;
};

// In the order in which they are parsed, and stand in a case's id.
[[nodiscard]] const std::vector<Attribute>& all_attributes();

inline constexpr std::string_view binary_algorithms = "add sub mul div min max eq ne ge gt le lt";
inline constexpr std::string_view eltwise_algorithms =
    "abs clip clip_v2 elu exp gelu_erf gelu_tanh hardsigmoid hardswish linear log logistic mish "
    "pow relu round soft_relu sqrt square swish tanh";

// One entry of a value, cut at its colons: "src:common:2+wei:per_oc" has two.
using Entry = Strings;

// The entries as they are typed in a line. A plus sign in an exponent does not end an entry.
[[nodiscard]] std::vector<Entry> typed_entries(std::string_view value);
// The entries as any release logs them.
[[nodiscard]] std::vector<Entry> logged_entries(std::string value);
// Returns `usual` if the entry is too short.
[[nodiscard]] std::string part_of(const Entry& entry, std::size_t index,
                                  const std::string& usual = "");
// Throws InputError, which shows `form`, unless the entry has from `least` to `most` parts.
void check_length(const Entry& entry, std::size_t least, std::size_t most, std::string_view form);

// The axes of the destination that a policy such as per_oc, or a number, stands for.
[[nodiscard]] int policy_mask(const Problem& problem, const std::string& policy,
                              bool is_binary = false);

}  // namespace upgate::cases
