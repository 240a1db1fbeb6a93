#pragma once
#include <string>
#include <vector>

#include "cases/problem.hpp"
#include "kernels/reference/values.hpp"

namespace upgate::kernels {

// What a tensor is to a model: it flows in, stays, or flows out.
enum class Role { source, constant, destination };

// A tensor that a primitive takes or gives. Its name is that of oneDNN's argument, such as "src" or
// "diff_weights_iter". Attributes have "scales:src", "zero_points:dst", "binary:0", "prelu:1" and
// "dw:bias", and the sources of a sum or a concat are "part:0" and so on.
struct Operand {
  std::string name;
  Role role{};
  cases::Tensor tensor;
  Pattern pattern;  // what it holds at first; empty if it is written here or by the forward pass
  bool written = false;
};

class Operands {
 public:
  void read(const std::string& name, Role role, const cases::Tensor& tensor, Pattern pattern);
  void write(const std::string& name, Role role, const cases::Tensor& tensor);
  // Null if there is none.
  [[nodiscard]] const Operand* find(const std::string& name) const;

  std::vector<Operand> list;
};

// The tensor, dense and in logical order.
cases::Tensor plain(const cases::Dims& dims, const std::string& type);

// Those of what it applies to, with a 1 wherever it does not vary.
cases::Dims dims_of(const cases::Problem& problem, const cases::Quantisation& given);

// Of the operand that the post-op at this index takes.
std::string post_op_operand(const cases::PostOp& post_op, int index);

// The forward pass that a backward problem follows; a forward problem as it is.
cases::Problem forward_of(cases::Problem problem);

// Of the problem's forward pass.
Operands forward_operands(const cases::Problem& problem);
// What its backward pass takes from those, and the gradients.
Operands backward_operands(const cases::Problem& problem);

// RNNs of 8 bits hold x * scale + shift, and their weights times these scales.
inline constexpr float rnn_data_scale = 64, rnn_data_shift = 128;
Pattern rnn_weights_scales(const cases::Problem& problem, bool of_projection);

}  // namespace upgate::kernels
