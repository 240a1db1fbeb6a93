#include "kernels/reference/family.hpp"

// Functions of two tensors, of which either may be broadcast.
namespace upgate::kernels {
namespace {

// 1 or 0, by the sign of a - b.
template <class Compare>
Estimate compared(Estimate a, Estimate b) {
  if (a.error + b.error > 0 && std::abs(a.value - b.value) <= a.error + b.error)
    return between(0, 1);
  return {Compare{}(a.value, b.value) ? 1. : 0.};
}

Estimate rectified(Estimate x, Estimate slope) {
  return through([&](double value) { return value > 0 ? value : value * slope.value; }, x);
}

void add_binary_operands(const cases::Problem& problem, Operands& operands) {
  const auto pattern = problem.algorithm == "binary_div" ? positive_pattern : data_pattern;
  for (int index = 0; const std::string name : {"src", "src1"}) {
    const auto& source = problem.sources[index++];
    operands.read(name, Role::source, source, pattern(source.type, name));
  }
}

Expectations expect_binary(const cases::Problem& problem, const Inputs& inputs) {
  const auto scaled_input = [&](const std::string& name) {
    const double scale = inputs["scales:" + name][0];
    return [scale, &input = inputs[name]](const Dims& index) {
      return Estimate{scale * input(index)}.rounded(scale == 1 ? 0 : f32_step);
    };
  };
  return {{"dst",
           {[function = binary_function(problem.algorithm), first = scaled_input("src"),
             second = scaled_input("src1")](auto& index) {
             return function(first(index), second(index));
           }}}};
}

void add_prelu_operands(const cases::Problem& problem, Operands& operands) {
  add_wide_source(problem, operands);
  const auto& slopes = problem.sources[1];
  operands.read("weights", Role::source, slopes, data_pattern(slopes.type, "weights"));
}

Expectations expect_prelu(const cases::Problem& problem, const Inputs& inputs) {
  const auto &source = inputs["src"], &slopes = inputs["weights"], &gradient = inputs["diff_dst"];
  const int shared = broadcast_axes(slopes.dims());
  const auto of_source = [&](const Dims& index) {
    const auto slope =
        between(source(index) > 0 ? 1 : slopes(index), source(index) < 0 ? slopes(index) : 1);
    return slope * Estimate{gradient(index)};
  };
  const auto of_slopes = [&, shared](const Dims& index) {
    Sum sum;
    along(index, source.dims(), shared,
          [&](const Dims& at) { sum.add(std::min(source(at), 0.) * gradient(at)); });
    return sum.total();
  };
  return {{"dst", {[&](auto& index) { return rectified({source(index)}, {slopes(index)}); }}},
          {"diff_src", {of_source}},
          {"diff_weights", {of_slopes, group_cost(problem.destination.dims, shared)}}};
}

}  // namespace

std::function<Estimate(Estimate, Estimate)> binary_function(const std::string& name) {
  static const std::map<std::string, Estimate (*)(Estimate, Estimate)> functions{
      {"prelu", rectified},
      {"binary_add", operator+ },
       {"binary_sub", operator- },
        {"binary_mul", operator* },
         {"binary_div", operator/ },
          {"binary_min",
           [](auto a, auto b) { return Estimate{std::min(a.value, b.value), a.error + b.error}; }},
          {"binary_max",
           [](auto a, auto b) { return Estimate{std::max(a.value, b.value), a.error + b.error}; }},
          {"binary_eq", compared<std::equal_to<>>},
          {"binary_ne", compared<std::not_equal_to<>>},
          {"binary_ge", compared<std::greater_equal<>>},
          {"binary_gt", compared<std::greater<>>},
          {"binary_le", compared<std::less_equal<>>},
          {"binary_lt", compared<std::less<>>}};
  return functions.at(name);
}

const Family families::binary{add_binary_operands, expect_binary};
const Family families::prelu{add_prelu_operands, expect_prelu,
                             [](auto& /*problem*/, auto& name) { return name != "dst"; }};

}  // namespace upgate::kernels
