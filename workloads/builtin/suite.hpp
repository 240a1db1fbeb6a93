#pragma once
#include <string_view>

#include "core/workload.hpp"

// Deals the cases of the kernel suite from its tables, which are in workloads/builtin/timed.txt and
// in each primitive's record. A line of them is one of:
//
//   COUNT NAME: CASE      a table of COUNT different cases
//   set NAME = A | B | C  from here on, {NAME} stands for one of these, which may name other sets
//   # comment
//
// A line that starts with a space continues the line before. {A|B} is a choice without a name.
// Within one case, a name has one value. Values are dealt like cards, so that each comes up equally
// often. The table's name is the seed, so that a table does not change with its neighbours.
// A case may have --gaps, as in cases/ranges/gaps.hpp.
namespace upgate::workloads {

// Adds the cases that the suite does not have yet, each as a layer with its table's name. Throws
// InputError for a line that makes no case, and std::logic_error for a table with too few cases.
void expand_tables(std::string_view text, core::Workload& suite);

}  // namespace upgate::workloads
