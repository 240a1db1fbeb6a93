#pragma once
#include <string_view>

#include "core/workload.hpp"

// Reads the networks of `models`, workloads/builtin/networks/*.txt. A block starts with one of:
//
//   define NAME PARAMETER...    steps that other blocks can call
//   network NAME
//
// Its steps follow in indented lines, with ";" between those of one line:
//
//   --conv ...         a case; an option whose value is "none" is left out
//   set NAME = TEXT    holds to the end of the network
//   NAME VALUE...      calls a block
//
// {NAME} and formulas are as in model.hpp, and "#" starts a comment.
namespace upgate::workloads {

// Adds each distinct case once, and a layer for each network that has it.
void expand_networks(std::string_view text, core::Workload& workload);

}  // namespace upgate::workloads
