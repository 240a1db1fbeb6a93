#include "workloads/log/differences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "util/text.hpp"
#include "workloads/tally.hpp"

namespace upgate::workloads::log {
namespace {

// A tensor that the worker adds to a problem. Only its axes of size 1 matter here.
cases::Tensor in_plain_order(const cases::Dims& dims, const std::string& type) {
  return {dims, type, std::string("abcdefghijkl").substr(0, dims.size())};
}

using Tensors = std::map<std::string, cases::Tensor>;

Tensors recurrent_tensors(const cases::Problem& problem) {
  const auto& cell = problem.recurrence;
  const std::int64_t directions = cell.direction.starts_with("bi") ? 2 : 1;
  const auto stacked = [&](std::int64_t rows, std::int64_t channels, const std::string& type) {
    return in_plain_order({cell.layers, directions, rows, channels}, type);
  };
  const auto batch = problem.sources[0].dims[1];
  const cases::Tensor weights{.type = cell.weights_type, .tag = "any"};
  const std::int64_t gates = problem.algorithm == "vanilla_rnn" ? 1 : 3;  // or more
  return {{"src_layer", problem.sources[0]},
          {"dst_layer", problem.destination},
          {"src_iter", stacked(batch, cell.state_channels, cell.state_type)},
          {"dst_iter", stacked(batch, cell.output_channels, cell.state_type)},
          {"wei_layer", weights},
          {"wei_iter", weights},
          {"wei_proj", weights},
          {"wei_peephole", stacked(3, cell.hidden_channels, "f32")},
          {"bias", stacked(gates, cell.hidden_channels, cell.cell_type)}};
}

// By their names in a log. Several sources share one name, and are not among them.
Tensors named_tensors(const cases::Problem& problem) {
  if (problem.kind == "rnn") return recurrent_tensors(problem);
  const auto& source = problem.sources[0];
  Tensors tensors{{"data", source}, {"dst", problem.destination}};
  if (problem.weights.present()) tensors["wei"] = problem.weights;
  if (problem.bias.present()) tensors["bia"] = problem.bias;
  if (problem.kind == "prelu") tensors["wei"] = problem.sources[1];
  if (problem.kind == "lnorm") {
    tensors["stats"] = in_plain_order({source.dims.begin(), source.dims.end() - 1}, "f32");
    tensors["scale"] = tensors["shift"] = in_plain_order({source.dims.back()}, "f32");
  }
  for (const auto& post_op : problem.post_ops) {
    if (post_op.algorithm != "dw") continue;
    tensors["src_fused"] = {.type = problem.destination.type, .tag = "any"};
    tensors["wei_fused"] = {.type = problem.weights.type, .tag = "any"};
    tensors["bia_fused"] = {.type = "f32", .tag = "any"};
    tensors["dst"].type = post_op.operand.type;
  }
  return tensors;
}

// Whether the strides are those of the tag on every axis that is stepped along.
bool has_no_gaps(const Memory& memory, const cases::Dims& dims) {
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

class Differences {
 public:
  Differences(const cases::Problem& problem, Notes& notes)
      : problem_(problem), notes_(notes), tensors_(named_tensors(problem)) {}

  void compare(const std::vector<Memory>& memories) {
    for (std::size_t source = 0; const auto& memory : memories) {
      if (memory.name == "ws") continue;  // the library describes it
      if (memory.name == "src" && source < problem_.sources.size()) {
        compare(memory, problem_.sources[source++]);
      } else if (const auto found = tensors_.find(memory.name); found != tensors_.end()) {
        compare(memory, found->second);
      } else {
        note(memory, "is left out");
      }
    }
  }

  void compare_operands(const std::vector<Memory>& operands) {
    for (std::size_t index = 0; const auto& post_op : problem_.post_ops) {
      if (!post_op.algorithm.starts_with("binary_") || index == operands.size()) continue;
      const auto& operand = operands[index++];
      if (operand.strides.empty()) continue;
      if (!has_no_gaps(operand, post_op.operand.dims))
        throw Unreplayable("upgate runs no post-op on a strided operand");
      notes_.emplace_back(unit_strides);
    }
  }

  void compare_masks(const std::vector<cases::Quantisation>& logged,
                     const std::vector<cases::Quantisation>& replayed) {
    for (const auto& [operand, mask, value] : logged) {
      const auto found = std::ranges::find(replayed, operand, &cases::Quantisation::operand);
      if (found != replayed.end() && found->mask != mask)
        notes_.push_back(fmt::format(
            "in --{}, scales or zero points vary by channel, where the log has other axes",
            problem_.kind));
    }
  }

  void note_added_states(const std::vector<Memory>& memories) {
    for (const auto* name : {"src_iter", "dst_iter", "bias"}) {
      if (std::ranges::count(memories, name, &Memory::name) == 0)
        note({.name = name}, "is added, where the call had none");
    }
  }

 private:
  static constexpr auto unit_strides = "some strides on axes of size 1 are left out";

  void note(const Memory& memory, const std::string& difference) {
    notes_.push_back(fmt::format("in --{}, {}{} {}", problem_.kind,
                                 memory.is_gradient ? "diff_" : "", memory.name, difference));
  }

  void compare(const Memory& memory, const cases::Tensor& tensor) {
    // An RNN keeps its gradients in f32, though the log has the forward type for some.
    const bool is_widened =
        memory.is_gradient && problem_.kind == "rnn" && memory.type != tensor.type;
    const auto type = is_widened ? "f32" : tensor.type;
    if (!util::is_word(memory.type, "_")) refuse_as_damaged();
    if (memory.type != type)
      note(memory, fmt::format("runs in {}, where the log has {}", type, memory.type));
    if (memory.has_offset) note(memory, "runs without its offset");
    if (!memory.is_any && tensor.strides.empty()) compare_layout(memory, tensor);
    // The case's writer has its own notes for packed weights and their reorders.
    const bool is_repacked = tensor.tag == "any" && memory.name.starts_with("wei");
    if (memory.has_extra && !is_repacked && problem_.kind != "reorder")
      note(memory, "runs without the compensation that it held");
  }

  void compare_layout(const Memory& memory, const cases::Tensor& tensor) {
    if (!memory.strides.empty()) compare_strides(memory, tensor);
    if (tensor.tag == "any") {
      if (problem_.kind == "rnn") note(memory, "is laid out by each version");
    } else if (!same_layout(memory.tag, tensor.tag, tensor.dims)) {
      note(memory, "runs in another layout than the log has");
    }
  }

  void compare_strides(const Memory& memory, const cases::Tensor& tensor) {
    const bool is_minor =
        memory.is_gradient || util::is_listed(memory.name, "bia stats scale shift");
    if (has_no_gaps(memory, tensor.dims)) {
      notes_.emplace_back(unit_strides);
    } else if (is_minor) {
      note(memory, "is dense, where the log has strides");
    } else {
      throw Unreplayable("upgate runs no strided tensors in --" + problem_.kind);
    }
  }

  const cases::Problem& problem_;
  Notes& notes_;
  Tensors tensors_;
};

}  // namespace

void note_differences(const Record& record, const AttributeDetails& details,
                      const cases::Problem& problem, Notes& notes) {
  if (record.is_first_era) return;  // its tensors are inferred, and a note says so
  Differences differences(problem, notes);
  differences.compare(record.memories);
  differences.compare(record.gradients);
  differences.compare_operands(details.operands);
  differences.compare_masks(details.scales, problem.scales);
  differences.compare_masks(details.zero_points, problem.zero_points);
  if (problem.kind == "rnn") differences.note_added_states(record.memories);
}

}  // namespace upgate::workloads::log
