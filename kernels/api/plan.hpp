#pragma once
#include <array>
#include <vector>

#include "kernels/api/library.hpp"
#include "kernels/reference/operands.hpp"

namespace upgate::kernels {

// An operand as this version of the library takes it.
struct Argument : Operand {
  Layout layout;
  // Where an era wants several operands in one tensor: they, along `stacked_axis`.
  std::vector<std::string> parts;
  std::size_t stacked_axis = 0;

  [[nodiscard]] bool is_chosen() const { return tensor.tag == "any" && tensor.strides.empty(); }
};

// One pass of a problem, on its way to becoming a primitive.
struct Plan {
  cases::Problem problem;  // a forward plan's asks for no gradients
  std::vector<Argument> arguments;
  Attributes attributes;
  Description hint, description;  // the hint is a backward plan's forward description
  Layout inner;                   // what a depthwise post-op reads
  float last_eltwise_scale = 1;   // 3.x has none

  // Each is null if there is none.
  [[nodiscard]] Argument* find(const std::string& name);
  [[nodiscard]] LayoutData* operator[](const std::string& name) const;
  // A forward operand's, or in a backward plan its gradient's.
  [[nodiscard]] LayoutData* flowing(const std::string& name) const {
    return (*this)[problem.backward() ? "diff_" + name : name];
  }
  // What the primitive itself writes, before a depthwise post-op.
  [[nodiscard]] LayoutData* convolved() const { return inner ? inner.get() : (*this)["dst"]; }
  [[nodiscard]] std::vector<LayoutData*> parts() const;

  // Removes the argument, and returns its values; none if there is no such argument.
  Pattern take(const std::string& name);
  // Replaces the parts by one argument, like the first. A part that is missing changes nothing:
  // a scale is 1, and all else 0.
  void stack(const std::vector<std::string>& parts, const std::string& name, std::size_t axis,
             Operand like);

  // Once it is finished.
  [[nodiscard]] std::string implementation() const;
  [[nodiscard]] std::int64_t bytes() const;

  [[nodiscard]] dnnl_prop_kind_t propagation() const;
  [[nodiscard]] dnnl_alg_kind_t algorithm() const { return algorithm_named(problem.algorithm); }
  [[nodiscard]] unsigned normalization_flags() const;
  [[nodiscard]] dnnl_rnn_direction_t direction() const;
};

// Sizes as the era wants them. It converts to a pointer that lives as long as it does.
class Sizes {
 public:
  using Size = std::remove_extent_t<dnnl_dims_t>;
  explicit Sizes(const cases::Dims& dims) { std::copy(dims.begin(), dims.end(), sizes_.begin()); }
  operator const Size*() const { return sizes_.data(); }

 private:
  std::array<Size, std::extent_v<dnnl_dims_t>> sizes_{};
};

// Each has the arguments and the attributes, in the era's form.
Plan start_forward(const cases::Problem& problem);
Plan start_backward(const cases::Problem& problem, const Plan& forward);
// Has the library choose an implementation, and a layout for every argument. With `own_scratchpad`,
// that is an argument too, where the era allows it.
void finish(Plan& plan, bool own_scratchpad);

}  // namespace upgate::kernels
