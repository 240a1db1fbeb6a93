#pragma once
#include <string_view>

#include "core/workload.hpp"

// The format of workloads/builtin/kernels/*.txt, which ship inside the binary. A line is one of:
//
//   COUNT NAME: CASE      a table of so many different cases
//   set NAME = A | B | C  from here on, {NAME} stands for one of these, which may hold others
//   # comment
//
// A line that starts with a space continues the last. {A|B} is a choice without a name. Within one
// case, a name has one value. Values are dealt like cards, so that each comes up equally often, and
// by the table's name, so that a table does not change with its neighbours.
//
// --gaps=SRC:WEI:DST becomes --strides. A part is empty, or opens a gap in the layout that its tag
// gives: "1+3" makes the second innermost stride 3 longer, and "2*2" doubles the third.
namespace upgate::workloads {

// Adds the cases that the suite does not have yet, each as a layer with its table's name. Throws
// InputError for a line that makes no case, and std::logic_error for a table that has too few.
void expand_tables(std::string_view text, core::Workload& suite);

}  // namespace upgate::workloads
