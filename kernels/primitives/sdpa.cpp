#include "cases/direct_calls.hpp"
#include "kernels/reference/functions.hpp"
#include "kernels/registry.hpp"
#ifdef UPGATE_BINDING
#include "kernels/api/graph.hpp"
#endif

// Attention: softmax(queries times keys, scaled and masked) times values. cases/direct_calls.hpp
// has its graph.
namespace upgate::kernels::primitives::sdpa {
#ifndef UPGATE_BINDING

void add_operands(const cases::Problem& problem, Operands& operands) {
  const auto& queries = problem.sources[0];
  const auto scalar = [&](const char* name, const std::string& type, double value) {
    operands.read(name, Role::constant, plain({1}, type),
                  stored({static_cast<float>(value)}, type));
  };
  // Wide queries give scores that differ enough for a wrong mask or scale to show.
  operands.read("src", Role::source, queries, wide_pattern);
  operands.read("weights", Role::source, problem.weights, data_pattern);
  operands.read("src1", Role::source, problem.sources[1], data_pattern);
  scalar("scale", queries.type, std::pow(queries.dims[3], problem.flags == "D" ? 0.5 : -0.5));
  if (problem.bias.present()) {
    auto mask = data_pattern(problem.bias.type, "mask");
    std::ranges::replace_if(mask, [](float value) { return value < -0.5F; }, -INFINITY);
    operands.read("bias", Role::constant, problem.bias, mask);
  }
  if (problem.algorithm.starts_with("causal")) scalar("shift", queries.type, -HUGE_VAL);
  if (problem.algorithm != "causal_bottom_right") return;
  scalar("src2", "s32", static_cast<double>(problem.weights.dims[3]));
  scalar("src3", "s32", static_cast<double>(queries.dims[2]));
}

class Attention {
 public:
  Attention(const cases::Problem& problem, const Inputs& inputs)
      : problem_(problem), inputs_(inputs) {}

  // The share of each key in one query's result.
  [[nodiscard]] std::vector<Estimate> shares(const Dims& query) const {
    std::vector<Estimate> all;
    while (std::ssize(all) < keys_.dims()[3]) all.push_back(score(query, std::ssize(all)));
    const double largest = std::ranges::max(all, {}, &Estimate::value).value;
    Sum sum;
    for (auto& each : all) {
      each = exponential({each.value - largest, each.error}).rounded(precision_);
      sum.add(each);
    }
    for (auto& each : all) each = (each / sum.total()).rounded(precision_);
    return all;
  }

  [[nodiscard]] Estimate mix(const std::vector<Estimate>& shares, const Dims& index) const {
    const auto start = values_.offset({index[0], index[1] / heads_per_key_, 0, index[3]});
    Sum sum;
    for (std::int64_t key = 0; const auto& share : shares)
      sum.add(share * Estimate{values_[start + key++ * values_.stride(2)]});
    return sum.total();
  }

 private:
  // Older releases store the scores in the type of the queries after each operation.
  [[nodiscard]] Estimate score(const Dims& query, std::int64_t key) const {
    const auto later_keys =
        problem_.algorithm == "causal_bottom_right" ? keys_.dims()[3] - queries_.dims()[2] : 0;
    const double mask = mask_({query[0], query[1], query[2], key});
    if (std::isinf(mask) ||
        (problem_.algorithm.starts_with("causal") && key > query[2] + later_keys))
      return {-HUGE_VAL};
    const auto row = queries_.offset({query[0], query[1], query[2], 0});
    const auto column = keys_.offset({query[0], query[1] / heads_per_key_, 0, key});
    Sum sum;
    for (std::int64_t i = 0; i < queries_.dims()[3]; ++i)
      sum.add(queries_[row + i] * keys_[column + i * keys_.stride(2)]);
    const Estimate factor{problem_.flags == "D" ? 1 / scale_ : scale_};
    return ((sum.total() * factor.rounded()).rounded(precision_) + Estimate{mask})
        .rounded(precision_ / 2);
  }

  const cases::Problem& problem_;
  const Inputs& inputs_;
  const Input &queries_ = inputs_["src"], &keys_ = inputs_["weights"], &values_ = inputs_["src1"],
              &mask_ = inputs_["bias"];
  double scale_ = inputs_["scale"][0];
  double precision_ =
      std::max(precision_of(problem_.sources[0]), precision_of(problem_.sources[1]));
  std::int64_t heads_per_key_ = queries_.dims()[1] / keys_.dims()[1];
};

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const Attention attention(problem, inputs);
  const auto shares = once_per_group(0b1000, std::bind_front(&Attention::shares, attention));
  const auto keys = problem.weights.dims[3];
  const auto of_row = static_cast<double>(keys * problem.weights.dims[2]);
  // A small result is checked in full, and then each row's shares are computed only once.
  const bool is_small = cases::product(problem.destination.dims) * keys < 1'000'000;
  return {{"dst",
           {[=](const Dims& index) { return attention.mix(shares(index), index); },
            is_small ? static_cast<double>(keys) : of_row + 64 * static_cast<double>(keys)}}};
}

const Primitive record{add_operands, expect};

#else

// Later releases fuse attention only if its scores are in f32, and earlier ones refuse that.
era::DirectCall open(const Plan& p) {
  GraphTensors operands;
  for (const auto& argument : p.arguments)
    operands[argument.name] = cases::in_graph(p.problem, argument.tensor);
  const auto operations = cases::attention_graph(p.problem);
  auto scores = cases::scores_of(p.problem);
  try {
    return compile_graph(operations, operands, scores);
  } catch (const Unsupported&) {
    if (p.problem.sources[0].type == scores.type) throw;
  }
  scores.type = p.problem.sources[0].type;
  return compile_graph(operations, operands, scores);
}

#endif
}  // namespace upgate::kernels::primitives::sdpa
