#pragma once
#include <map>
#include <string>
#include <string_view>

#include "core/workload.hpp"

// Reads the built-in models, workloads/builtin/models/*.txt. A line is one of:
//
//   NAME | INPUT... -> OUTPUT | CASE    a layer; a fused sum adds to what OUTPUT holds
//   set NAME = TEXT                     from here on, {NAME} stands for the text
//   repeat COUNT ... end                not nested
//   # comment
//
// "[f32 bf16]" in front keeps a line for those types only. {type} and {batch} are predefined, and
// {batch*128+1} is worked out from left to right.
namespace upgate::workloads {

using ModelValues = std::map<std::string, std::string>;

// The line with each {NAME} and formula replaced.
[[nodiscard]] std::string substituted(std::string line, const ModelValues& values);

// Adds the cases and layers. `values` are predefined. Throws InputError if a case is past the
// limits.
void expand_model(std::string_view text, ModelValues values, core::Workload& workload);

}  // namespace upgate::workloads
