#include "cases/verbose/differences.hpp"

#include <fmt/core.h>

#include "util/text.hpp"

namespace upgate::cases::verbose {
namespace {

void compare_layout(LineWriter& line, const Memory& memory, const Tensor& tensor) {
  if (!memory.strides.empty()) {
    if (has_no_gaps(memory, tensor.dims)) {
      line.note(unit_strides);
    } else if (memory.is_gradient || util::is_listed(memory.name, "bia stats scale shift")) {
      line.note(memory, "is dense, where the log has strides");
    } else {
      throw Unreplayable(
          fmt::format("upgate runs no strided tensors in --{}", line.primitive.name));
    }
  }
  if (tensor.tag != "any" && !same_layout(memory.tag, tensor.tag, tensor.dims))
    line.note(memory, "runs in another layout than the log has");
}

void compare_tensor(LineWriter& line, const Memory& memory, const Tensor& tensor) {
  // Where gradients are in f32, the log still has the forward type for some of them.
  const bool is_widened =
      memory.is_gradient && line.primitive.has_f32_gradients && memory.type != tensor.type;
  const auto type = is_widened ? "f32" : tensor.type;
  if (!util::is_word(memory.type, "_")) refuse_as_damaged();
  if (memory.type != type)
    line.note(memory, fmt::format("runs in {}, where the log has {}", type, memory.type));
  if (memory.has_offset) line.note(memory, "runs without its offset");
  if (!memory.is_any && tensor.strides.empty()) compare_layout(line, memory, tensor);
  // Weights that are packed anew already have a note.
  const bool is_repacked = tensor.tag == "any" && memory.name.starts_with("wei");
  if (memory.has_extra && !is_repacked)
    line.note(memory, "runs without the compensation that it held");
}

}  // namespace

void note_differences(LineWriter& line, const Problem& problem) {
  // All sources are named "src" in a log, so they are matched by their order instead.
  NamedTensors tensors{{"data", problem.sources[0]}, {"dst", problem.destination}};
  if (problem.weights.present()) tensors["wei"] = problem.weights;
  if (problem.bias.present()) tensors["bia"] = problem.bias;
  if (line.primitive.name_tensors != nullptr) line.primitive.name_tensors(problem, tensors);
  for (const auto* memories : {&line.record.memories, &line.record.gradients}) {
    for (std::size_t source = 0; const auto& memory : *memories) {
      if (memory.name == "ws") continue;  // the library describes the workspace
      if (memory.name == "src" && source < problem.sources.size()) {
        compare_tensor(line, memory, problem.sources[source++]);
      } else if (const auto found = tensors.find(memory.name); found != tensors.end()) {
        compare_tensor(line, memory, found->second);
      } else {
        line.note(memory, "is left out");
      }
    }
  }
}

bool has_no_gaps(const Memory& memory, const Dims& dims) {
  const auto strides = util::split(memory.strides, 'x');
  if (strides.size() != dims.size() || memory.tag.size() != dims.size()) return false;
  std::int64_t dense = 1;
  for (const char letter : std::string(memory.tag.rbegin(), memory.tag.rend())) {
    const auto axis = static_cast<std::size_t>(letter - 'a');
    if (axis >= dims.size()) return false;
    if (dims[axis] > 1 && util::parse_number<std::int64_t>(strides[axis]) != dense) return false;
    dense *= dims[axis];
  }
  return true;
}

}  // namespace upgate::cases::verbose
