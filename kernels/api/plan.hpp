#pragma once
#include <array>
#include <vector>

#include "kernels/api/library.hpp"
#include "kernels/reference/operands.hpp"

// Turns a problem into the arguments, attributes and descriptor of a oneDNN primitive.
namespace upgate::kernels {

// An operand as this version of the library takes it.
struct Argument : Operand {
  Layout layout;
  // If the era takes several operands as one tensor: their names, in order along `stacked_axis`.
  std::vector<std::string> parts;
  std::size_t stacked_axis = 0;
  // If set, the primitive is created for this layout: one with run-time sizes, or a grouped one.
  Layout described;
  bool is_grouped = false;
};

// The forward or the backward pass of a problem, before its primitive is created.
struct Plan {
  cases::Problem problem;  // in a forward plan, it asks for no gradients
  std::vector<Argument> arguments;
  Attributes attributes;
  Description hint, description;  // the hint is a backward plan's forward description
  Layout inner;                   // what a depthwise post-op reads
  float last_eltwise_scale = 1;   // only before 3.0
  std::string implementation;     // once the library has chosen

  // Both return null if there is no such argument.
  [[nodiscard]] Argument* find(const std::string& name);
  [[nodiscard]] LayoutData* operator[](const std::string& name) const;
  // The layout of a forward operand or, in a backward plan, of its gradient.
  [[nodiscard]] LayoutData* flowing(const std::string& name) const {
    return (*this)[problem.backward() ? "diff_" + name : name];
  }
  // What the primitive itself writes, before a depthwise post-op.
  [[nodiscard]] LayoutData* convolved() const { return inner ? inner.get() : (*this)["dst"]; }
  [[nodiscard]] std::vector<LayoutData*> parts() const;

  // Removes the argument and returns its values, which are empty if there is no such argument.
  Pattern take(const std::string& name);
  // Replaces the parts by one argument, with a new `axis`. Each part has the shape of `like`. A
  // missing part gets neutral values: 1 for a scale, and otherwise 0.
  void stack(const std::vector<std::string>& parts, const std::string& name, std::size_t axis,
             Operand like);

  // Valid after finish().
  [[nodiscard]] std::int64_t bytes() const;

  [[nodiscard]] dnnl_prop_kind_t propagation() const;
  [[nodiscard]] dnnl_alg_kind_t algorithm() const { return algorithm_named(problem.algorithm); }
  [[nodiscard]] unsigned normalization_flags() const;
  [[nodiscard]] unsigned rnn_flags() const;
  [[nodiscard]] dnnl_rnn_direction_t direction() const;
};

// Dimensions in the era's integer type. The pointer is valid as long as this object lives.
class Sizes {
 public:
  using Size = std::remove_extent_t<dnnl_dims_t>;
  explicit Sizes(const cases::Dims& dims) { std::copy(dims.begin(), dims.end(), sizes_.begin()); }
  operator const Size*() const { return sizes_.data(); }

 private:
  std::array<Size, std::extent_v<dnnl_dims_t>> sizes_{};
};

// Attributes with the modes of arithmetic, and the scales of an 8-bit RNN. Reorders of its weights
// need those too.
Attributes create_attributes(const cases::Problem& problem);

// These set the arguments and the attributes, in the form that the era takes.
Plan start_forward(const cases::Problem& problem);
Plan start_backward(const cases::Problem& problem, const Plan& forward);
// Has the library choose an implementation, and a layout for every argument. With `own_scratchpad`,
// the scratchpad becomes an argument too, if the era allows that.
void finish(Plan& plan, bool own_scratchpad);

}  // namespace upgate::kernels
