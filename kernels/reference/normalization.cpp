#include "kernels/reference/normalization.hpp"

namespace upgate::kernels {
namespace {

bool has_flag(const cases::Problem& problem, char flag) {
  return problem.flags.find(flag) != std::string::npos;
}

Dims sizes_along(const Dims& dims, int mask) {
  Dims sizes;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if ((mask & (1 << axis)) != 0) sizes.push_back(dims[axis]);
  }
  return sizes;
}

class Normalization {
 public:
  struct Statistics {
    Estimate mean, variance, inverse_deviation;
  };

  Normalization(const cases::Problem& problem, const Inputs& inputs, const Grouping& grouping)
      : problem_(problem),
        inputs_(inputs),
        grouping_(grouping),
        whole_(grouping.dims, {0}),
        groups_(cases::masked(grouping.dims, ~grouping.shared), {0}),
        channels_(cases::masked(grouping.dims, grouping.channels), {0}) {}

  Statistics statistics(const Dims& index) {
    const auto [found, is_new] = statistics_.try_emplace(groups_.offset(index));
    if (is_new) found->second = measure(index);
    return found->second;
  }

  Estimate destination(const Dims& index) {
    const auto value = before_relu(index);
    return rectifies_ ? through([](double x) { return std::max(x, 0.); }, value) : value;
  }

  // The destination's gradient, carried back through the ReLU.
  Estimate gradient(const Dims& index) {
    const Estimate given{gradient_[whole_.offset(index)]};
    if (!rectifies_) return given;
    return given * through([](double x) { return x > 0 ? 1. : 0.; }, before_relu(index));
  }

  Estimate source_gradient(const Dims& index) {
    auto own = scaled_gradient(index);
    if (!has_flag(problem_, 'G')) {
      const auto [found, is_new] = pulls_.try_emplace(groups_.offset(index));
      auto& [on_mean, on_variance] = found->second;
      if (is_new) {
        along(index, grouping_.dims, grouping_.shared, [&](const Dims& at) {
          on_mean.add(has_flag(problem_, 'M') ? Estimate{} : scaled_gradient(at));
          on_variance.add(scaled_gradient(at) * normalised(at));
        });
      }
      own = own - on_mean.mean() - normalised(index) * on_variance.mean();
    }
    return own * statistics(index).inverse_deviation;
  }

  Estimate channel_gradient(const Dims& index, bool of_scale) {
    Sum sum;
    along(index, grouping_.dims, ~grouping_.channels, [&](const Dims& at) {
      sum.add(of_scale ? gradient(at) * normalised(at) : gradient(at));
    });
    return sum.total();
  }

 private:
  [[nodiscard]] Statistics measure(const Dims& index) const {
    Statistics found{{inputs_["mean"][groups_.offset(index)]},
                     {inputs_["variance"][groups_.offset(index)]}};
    if (!has_flag(problem_, 'G')) {
      Sum values;
      Sum squares;
      along(index, grouping_.dims, grouping_.shared, [&](const Dims& at) {
        const double value = source_[whole_.offset(at)];
        values.add(value);
        squares.add(value * value);
      });
      if (!has_flag(problem_, 'M')) found.mean = values.mean();
      found.variance = squares.mean() - found.mean * found.mean;
      // The inputs take few different values, so the roundings of their squares do not cancel.
      const auto count = cases::product(cases::masked(grouping_.dims, grouping_.shared));
      found.variance = found.variance.rounded(f32_step * static_cast<double>(count) / 4);
    }
    const auto inverse_root = [this](double x) {
      return 1 / std::sqrt(std::max(x, 0.) + problem_.epsilon);
    };
    found.inverse_deviation = through(inverse_root, found.variance, 4 * f32_step);
    return found;
  }

  Estimate normalised(const Dims& index) {
    const auto known = statistics(index);
    return (Estimate{source_[whole_.offset(index)]} - known.mean) * known.inverse_deviation;
  }

  Estimate before_relu(const Dims& index) {
    const auto channel = channels_.offset(index);
    return normalised(index) * Estimate{scale_[channel]} + Estimate{shift_[channel]} +
           Estimate{addend_[whole_.offset(index)]};
  }

  Estimate scaled_gradient(const Dims& index) {
    return gradient(index) * Estimate{scale_[channels_.offset(index)]};
  }

  const cases::Problem& problem_;
  const Inputs& inputs_;
  const Input &source_ = inputs_["src"], &addend_ = inputs_["src1"], &scale_ = inputs_["scale"],
              &shift_ = inputs_["shift"], &gradient_ = inputs_["diff_dst"];
  bool rectifies_ = has_flag(problem_, 'R') || has_flag(problem_, 'A');
  Grouping grouping_;
  Input whole_, groups_, channels_;  // used only to compute offsets
  std::map<std::int64_t, Statistics> statistics_;
  std::map<std::int64_t, std::pair<Sum, Sum>> pulls_;
};

}  // namespace

void add_normalization_operands(const cases::Problem& problem, const Grouping& grouping,
                                Operands& operands) {
  const auto& source = problem.sources[0];
  operands.read("src", Role::source, source, data_pattern);
  if (has_flag(problem, 'A')) operands.read("src1", Role::source, source, data_pattern);
  auto statistics = plain(sizes_along(grouping.dims, ~grouping.shared), "f32");
  if (!problem.statistics_tag.empty()) statistics.tag = problem.statistics_tag;
  for (const std::string name : {"mean", "variance"}) {
    if (name == "mean" && has_flag(problem, 'M')) continue;
    if (has_flag(problem, 'G')) {
      operands.read(name, Role::constant, statistics,
                    name == "mean" ? data_pattern : positive_pattern);
    } else if (problem.training) {
      operands.write(name, Role::constant, statistics);
    }
  }
  const auto channels = plain({cases::product(sizes_along(grouping.dims, grouping.channels))},
                              problem.scale_type.empty() ? "f32" : problem.scale_type);
  if (has_flag(problem, 'C')) operands.read("scale", Role::constant, channels, positive_pattern);
  if (has_flag(problem, 'H')) operands.read("shift", Role::constant, channels, data_pattern);
}

Expectations expect_normalization(const cases::Problem& problem, const Grouping& grouping,
                                  const Inputs& inputs) {
  const auto shared = std::make_shared<Normalization>(problem, inputs, grouping);
  Expectations expectations;
  // The output has `sizes`, and spans only the grouping's `axes`. The two may split those axes
  // differently.
  const auto add = [&](const char* name, const Dims& sizes, int axes, int summed, auto formula) {
    const auto element = [=, spanned = cases::masked(grouping.dims, axes)](const Dims& index) {
      return formula(*shared, index_at(position_of(index, sizes), spanned));
    };
    expectations[name] = {element, 4 * group_cost(grouping.dims, summed)};
  };
  const auto& dims = problem.destination.dims;
  const auto statistics = sizes_along(grouping.dims, ~grouping.shared);
  const Estimate scale{inputs["scales:src"][0]};
  const int group = grouping.shared;
  add("dst", dims, all_axes, group,
      [=](auto& of, const Dims& at) { return of.destination(at) * scale; });
  add("mean", statistics, ~group, group,
      [](auto& of, const Dims& at) { return of.statistics(at).mean; });
  add("variance", statistics, ~group, group,
      [](auto& of, const Dims& at) { return of.statistics(at).variance; });
  add("diff_src", dims, all_axes, group, std::mem_fn(&Normalization::source_gradient));
  add("diff_src1", dims, all_axes, group, std::mem_fn(&Normalization::gradient));
  for (const bool of_scale : {true, false}) {
    add(of_scale ? "diff_scale" : "diff_shift", {1}, grouping.channels, group | ~grouping.channels,
        [=](auto& of, const Dims& at) { return of.channel_gradient(at, of_scale); });
  }
  return expectations;
}

}  // namespace upgate::kernels
