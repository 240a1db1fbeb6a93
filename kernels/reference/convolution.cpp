#include "kernels/reference/convolution.hpp"

#include "kernels/reference/weighted.hpp"
#include "kernels/reference/window.hpp"

namespace upgate::kernels {
namespace {

class Convolution {
 public:
  Convolution(const cases::Problem& problem, const Inputs& inputs, WindowOver over)
      : problem_(problem),
        source_(inputs["src"]),
        weights_(inputs["weights"]),
        gradient_(inputs["diff_dst"]),
        source_zero_(inputs["zero_points:src"]),
        weights_zero_(inputs["zero_points:weights"][0]),
        transposed_(over == WindowOver::destination),
        taps_(cases::product(problem.window.kernel)),
        outputs_(problem.weights.dims.rbegin()[std::ssize(problem.window.kernel) + 1]),
        inputs_(problem.weights.dims.rbegin()[std::ssize(problem.window.kernel)]) {}

  [[nodiscard]] Estimate forward(const Dims& index) const {
    return gather(index, !transposed_, source_, index[1] / outputs_ * inputs_, inputs_,
                  index[1] * inputs_ * taps_, taps_);
  }

  [[nodiscard]] Estimate source_gradient(const Dims& index) const {
    const auto first = index[1] / inputs_ * outputs_;
    return gather(index, transposed_, gradient_, first, outputs_,
                  (first * inputs_ + index[1] % inputs_) * taps_, inputs_ * taps_);
  }

  [[nodiscard]] Estimate weights_gradient(const Dims& index) const {
    const auto pair = weights_.offset(index) / taps_;
    const auto output = pair / inputs_;
    const auto input = output / outputs_ * inputs_ + pair % inputs_;
    const Dims tap(index.end() - std::ssize(problem_.window.kernel), index.end());
    const auto& narrow = transposed_ ? source_ : gradient_;
    const auto& wide = transposed_ ? gradient_ : source_;
    Dims there(wide.dims().size(), transposed_ ? output : input);
    Sum sum(partial_precision(problem_));
    along(Dims(there.size(), transposed_ ? input : output), narrow.dims(), ~0b10, [&](auto& here) {
      there[0] = here[0];
      if (follow_tap(problem_.window, tap, here, true, wide.dims(), there))
        sum.add(narrow(here) * wide(there));
    });
    return sum.total();
  }

  [[nodiscard]] double gather_cost() const {
    return static_cast<double>(taps_ * (8 + (problem_.backward() ? outputs_ : inputs_)));
  }

 private:
  // Sums over the window and over `count` channels of `other`.
  [[nodiscard]] Estimate gather(Dims index, bool is_narrow, const Input& other, std::int64_t first,
                                std::int64_t count, std::int64_t first_weight,
                                std::int64_t weight_step) const {
    index[1] = first;
    Sum sum(partial_precision(problem_));
    for_each_tap(problem_.window, index, is_narrow, other.dims(), [&](auto& at, auto tap) {
      const auto start = other.offset(at);
      for (std::int64_t i = 0; i < count; ++i) {
        const double zero = source_zero_[(first + i) * source_zero_.stride(1)];
        sum.add((other[start + i * other.stride(1)] - zero) *
                (weights_[first_weight + i * weight_step + tap] - weights_zero_));
      }
    });
    return sum.total();
  }

  const cases::Problem& problem_;
  const Input &source_, &weights_, &gradient_, &source_zero_;
  double weights_zero_;
  bool transposed_;
  std::int64_t taps_, outputs_, inputs_;  // the channels are counted in one group
};

}  // namespace

Expectations expect_convolution(const cases::Problem& problem, const Inputs& inputs,
                                WindowOver over) {
  const Convolution convolution(problem, inputs, over);
  const auto destination = [=, &problem, scale = inputs["scales:src"][0],
                            &scales = inputs["scales:weights"],
                            &bias = inputs["bias"]](auto& index) {
    return biased(problem, convolution.forward(index), scale * scales[index[1]], bias[index[1]]);
  };
  const auto bias = problem.backward() ? bias_gradient(inputs) : Expectation{};
  return {
      {"dst", {destination, convolution.gather_cost()}},
      {"diff_src",
       {std::bind_front(&Convolution::source_gradient, convolution), convolution.gather_cost()}},
      {"diff_weights",
       {std::bind_front(&Convolution::weights_gradient, convolution), 8 * bias.cost}},
      {"diff_bias", bias}};
}

}  // namespace upgate::kernels
