#include "kernels/registry.hpp"

// Local response normalisation: divides each element by a power of its neighbours' squares.
namespace upgate::kernels::primitives::lrn {
#ifndef UPGATE_BINDING

class LocalResponse {
 public:
  LocalResponse(const cases::Problem& problem, const Inputs& inputs)
      : problem_(problem),
        source_(inputs["src"]),
        gradient_(inputs["diff_dst"]),
        axes_(problem.algorithm == "lrn_across_channels" ? 0b10 : ~0b11),
        window_(
            cases::masked(Dims(source_.dims().size(), (problem.group - 1) / 2 * 2 + 1), axes_)) {
    for (std::size_t axis = 0; axis < window_.size(); ++axis)
      size_ *= (axes_ & (1 << axis)) != 0 ? static_cast<double>(problem.group) : 1;
  }

  [[nodiscard]] Estimate destination(const Dims& index) const {
    return Estimate{source_(index)} * damping(index, problem_.beta);
  }

  [[nodiscard]] Estimate source_gradient(const Dims& index) const {
    Sum sum;
    around(index, [&](const Dims& at) {
      sum.add(Estimate{gradient_(at) * source_(at)} * damping(at, problem_.beta + 1));
    });
    const double factor = 2 * problem_.alpha * problem_.beta * source_(index) / size_;
    return Estimate{gradient_(index)} * damping(index, problem_.beta) -
           Estimate{factor} * sum.total();
  }

  // The documentation does not say where a window of even size is centred, and implementations
  // differ.
  [[nodiscard]] double cost() const {
    if (problem_.group % 2 == 0) return INFINITY;
    return 4 * size_ * (problem_.backward() ? size_ : 1);
  }

 private:
  template <class Visit>
  void around(const Dims& index, const Visit& visit) const {
    auto at = index;
    along(window_, window_, all_axes, [&](const Dims& tap) {
      for (std::size_t axis = 0; axis < at.size(); ++axis) {
        at[axis] = index[axis] + tap[axis] - window_[axis] / 2;
        if (at[axis] < 0 || at[axis] >= source_.dims()[axis]) return;
      }
      visit(at);
    });
  }

  // The backward pass may read the base from a workspace that has the source's type.
  [[nodiscard]] Estimate damping(const Dims& index, double power) const {
    Sum squares;
    around(index, [&](const Dims& at) { squares.add(source_(at) * source_(at)); });
    const auto base =
        Estimate{problem_.epsilon} + Estimate{problem_.alpha / size_} * squares.total();
    return through([power](double x) { return std::pow(x, -power); },
                   base.rounded(precision_of(problem_.destination)), function_accuracy);
  }

  const cases::Problem& problem_;
  const Input &source_, &gradient_;
  int axes_;
  Dims window_;
  double size_ = 1;
};

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const LocalResponse response(problem, inputs);
  return {
      {"dst", {std::bind_front(&LocalResponse::destination, response), response.cost()}},
      {"diff_src", {std::bind_front(&LocalResponse::source_gradient, response), response.cost()}}};
}

const Primitive record{add_wide_source, expect,
                       [](auto& /*problem*/, auto& name) { return name == "src"; }};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  return era::with_data(p, dnnl_lrn_forward_primitive_desc_create,
                        dnnl_lrn_backward_primitive_desc_create, p.algorithm(), p.problem.group,
                        p.problem.alpha, p.problem.beta, p.problem.epsilon);
}

#endif
}  // namespace upgate::kernels::primitives::lrn
