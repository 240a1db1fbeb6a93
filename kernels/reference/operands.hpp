#pragma once
#include <string>
#include <vector>

#include "cases/problem.hpp"
#include "kernels/reference/values.hpp"

// The tensors that a primitive reads and writes, and the values that they start with.
namespace upgate::kernels {

// A tensor's part in a model: it comes from another layer, belongs to this layer, or goes on.
enum class Role { source, constant, destination };

// An operand is named after oneDNN's argument, such as "src" or "diff_weights_iter". Attributes
// have operands such as "scales:src", "zero_points:dst", "binary:0", "condition:0", "prelu:1" and
// "dw:bias". The sources of a sum or a concat are "part:0" and so on.
struct Operand {
  std::string name;
  Role role{};
  cases::Tensor tensor;
  Pattern pattern;  // the initial values; empty if this pass or the forward pass computes them
  bool written = false;
  // The library takes scales and zero points as flat lists. Formulas index them by these dimensions
  // instead: those of the scaled tensor, with a 1 wherever the value does not vary.
  cases::Dims broadcast_dims;
  cases::Dims groups;  // if set, how many indices share a value along each of those dimensions
  bool is_host_scalar = false;
};

class Operands {
 public:
  void read(const std::string& name, Role role, const cases::Tensor& tensor, Pattern pattern);
  void read(const std::string& name, Role role, const cases::Tensor& tensor, PatternMaker pattern);
  void write(const std::string& name, Role role, const cases::Tensor& tensor);
  // Null if there is none.
  [[nodiscard]] const Operand* find(const std::string& name) const;

  std::vector<Operand> list;
};

// A dense tensor in logical order.
cases::Tensor plain(const cases::Dims& dims, const std::string& type);

// The forward pass that precedes a backward problem. A forward problem is returned unchanged.
cases::Problem forward_of(cases::Problem problem);

Operands forward_operands(const cases::Problem& problem);
// The forward operands that the backward pass reads, and the gradients.
Operands backward_operands(const cases::Problem& problem);

}  // namespace upgate::kernels
