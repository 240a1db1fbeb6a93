#include <set>

#include "kernels/registry.hpp"
#ifndef UPGATE_BINDING
#include "kernels/reference/autodiff.hpp"
#endif

// Recurrent networks: plain RNN, LSTM, and the two kinds of GRU with and without attention.
namespace upgate::kernels::primitives::rnn {
#ifndef UPGATE_BINDING

// An 8-bit RNN stores x as x * data_scale + data_shift.
constexpr float data_scale = 64, data_shift = 128;

std::int64_t gates_of(const cases::Problem& problem) {
  return problem.algorithm == "vanilla_rnn" ? 1 : problem.algorithm == "vanilla_lstm" ? 4 : 3;
}

std::int64_t directions_of(const cases::Problem& problem) {
  return problem.recurrence.direction.starts_with("bi") ? 2 : 1;
}

// A weight is at most 7 units. That is so small that an error fades from step to step.
float weight_unit(const cases::Problem& problem) {
  const auto& shape = problem.recurrence;
  return shrinkage(
             std::max({problem.sources[0].dims[2], shape.state_channels, shape.hidden_channels})) /
         8;
}

void add_operands(const cases::Problem& problem, Operands& operands) {
  const auto& shape = problem.recurrence;
  const auto& source = problem.sources[0];
  const auto batch = source.dims[1];
  const auto hidden = shape.hidden_channels;
  const auto gates = gates_of(problem);
  const auto stacked = [&](Dims dims, const std::string& type) {
    dims.insert(dims.begin(), {shape.layers, directions_of(problem)});
    return plain(dims, type);
  };
  const auto state = [&](std::int64_t channels, const std::string& type) {
    auto tensor = stacked({batch, channels}, type);
    if (shape.has_gaps) tensor.strides = strides_of(stacked({batch, channels + 1}, type));
    return tensor;
  };
  const auto read = [&](const std::string& name, Role role, const cases::Tensor& tensor) {
    const auto values = data_pattern("f32", name);
    operands.read(name, role, tensor,
                  tensor.type == "u8" ? scaled(values, data_scale, data_shift) : values);
  };
  const auto read_weights = [&](const std::string& name, const Dims& dims) {
    auto tensor = stacked(dims, shape.weights_type);
    // In training, the backward pass reads transposed weights, and the forward pass does not.
    const bool is_transposed = shape.weights_tag == "abdec";
    const bool has_tag = dims.size() == 3 &&
                         (problem.backward() ? is_transposed : !is_transposed || !problem.training);
    tensor.tag = has_tag ? shape.weights_tag : "any";
    operands.read(name, Role::constant, tensor,
                  scaled(data_pattern("s8", name), weight_unit(problem)));
  };
  read("src", Role::source, source);
  read("src_iter", Role::source, state(shape.state_channels, shape.state_type));
  if (problem.algorithm.ends_with("augru"))
    read("augru_attention", Role::source, plain({source.dims[0], batch, 1}, source.type));
  read_weights("weights", {source.dims[2], gates, hidden});
  read_weights("weights_iter", {shape.state_channels, gates, hidden});
  if (shape.projection) read_weights("weights_projection", {hidden, shape.output_channels});
  if (shape.peephole) read("weights_peephole", Role::constant, stacked({3, hidden}, "f32"));
  read("bias", Role::constant,
       stacked({gates + (problem.algorithm.starts_with("lbr") ? 1 : 0), hidden}, shape.cell_type));
  operands.write("dst_iter", Role::destination, state(shape.output_channels, shape.state_type));
  if (problem.algorithm != "vanilla_lstm") return;
  read("src_iter_c", Role::source, state(hidden, shape.cell_type));
  operands.write("dst_iter_c", Role::destination, state(hidden, shape.cell_type));
}

// Runs one row of the batch at a time, and keeps all results and gradients.
class Network {
 public:
  Network(const cases::Problem& problem, const Inputs& inputs)
      : problem_(problem), inputs_(inputs), operands_(forward_operands(problem)) {}

  // An element of an output, or of the gradient of an input.
  double result(const std::string& name, const Dims& index) {
    const auto& dims = operands_.find(name)->tensor.dims;
    if (name.starts_with("src") || name.starts_with("dst")) {
      run_row(index[dims.size() - 2]);
    } else {
      for (std::int64_t row = std::ssize(rows_) == batch_ ? batch_ : 0; row < batch_; ++row)
        run_row(row);
    }
    return results_of(name)[position_of(index, dims)];
  }

 private:
  using Vector = Tape::Vector;
  struct State {
    Vector *hidden, *cell;
  };

  std::vector<double>& results_of(const std::string& name) {
    auto& results = results_[name];
    results.resize(cases::product(operands_.find(name)->tensor.dims));
    return results;
  }

  // `index` gives only the leading dimensions.
  Tape::Slice slice(const std::string& name, Dims index) {
    index.resize(inputs_[name].dims().size());
    return {&inputs_[name], problem_.backward() ? &results_of(name) : nullptr,
            inputs_[name].offset(index)};
  }

  Vector& load(const std::string& name, const Dims& index) {
    const auto& tensor = operands_.find(name)->tensor;
    const bool quantised = tensor.type == "u8";
    return tape_.load(slice(name, index), tensor.dims.back(), quantised ? data_scale : 1,
                      quantised ? data_shift : 0);
  }

  void store(Vector& vector, const std::string& name, std::int64_t start) {
    auto& results = results_of(name);
    const auto& gradient = inputs_["diff_" + name];
    for (std::int64_t i = 0; i < std::ssize(vector.values); ++i) {
      results[start + i] += vector.values[i];
      vector.gradients[i] += gradient[start + i];
    }
  }

  Vector& weighted(Vector& x, const std::string& name, std::int64_t gate) {
    return tape_.times(x, slice(name, {layer_, direction_, 0, gate}), shape_.hidden_channels,
                       gates_of(problem_) * shape_.hidden_channels);
  }

  Vector& from_source(Vector& x, std::int64_t gate) {
    return tape_.add(weighted(x, "weights", gate), load("bias", {layer_, direction_, gate}));
  }

  Vector& gate_of(Vector& x, Vector& hidden, std::int64_t gate) {
    return tape_.add(from_source(x, gate), weighted(hidden, "weights_iter", gate));
  }

  Vector& activated(Vector& x, const std::string& name = "eltwise_logistic") {
    const bool is_relu = name == "eltwise_relu";
    const bool is_tanh = name == "eltwise_tanh";
    return tape_.apply(
        x, [=, leak = double{problem_.alpha}](double value) -> std::pair<double, double> {
          if (is_relu) return {value > 0 ? value : leak * value, value > 0 ? 1 : leak};
          const double y = is_tanh ? std::tanh(value) : 1 / (1 + std::exp(-value));
          return {y, is_tanh ? 1 - y * y : y * (1 - y)};
        });
  }

  State lstm_step(Vector& x, State before) {
    const auto gate = [&](std::int64_t number, std::int64_t peephole, Vector& cell) -> Vector& {
      auto& sum = gate_of(x, *before.hidden, number);
      if (!shape_.peephole) return activated(sum);
      return activated(tape_.add(
          sum, tape_.multiply(cell, load("weights_peephole", {layer_, direction_, peephole}))));
    };
    auto& candidate = activated(gate_of(x, *before.hidden, 2), "eltwise_tanh");
    auto& cell = tape_.add(tape_.multiply(gate(0, 0, *before.cell), candidate),
                           tape_.multiply(gate(1, 1, *before.cell), *before.cell));
    auto& hidden = tape_.multiply(gate(3, 2, cell), activated(cell, "eltwise_tanh"));
    if (!shape_.projection) return {&hidden, &cell};
    return {&tape_.times(hidden, slice("weights_projection", {layer_, direction_}),
                         shape_.output_channels, shape_.output_channels),
            &cell};
  }

  // Attention weakens the update gate.
  Vector& update_gate(Vector& x, Vector& before, const Dims& place) {
    auto& gate = activated(gate_of(x, before, 0));
    if (!inputs_.has("augru_attention")) return gate;
    auto& attention = tape_.spread(load("augru_attention", place), gate.values.size());
    return tape_.add(gate, tape_.multiply(gate, attention), -1);
  }

  // `place` is the step and the row.
  Vector& gru_step(Vector& x, Vector& before, const Dims& place) {
    auto& update = update_gate(x, before, place);
    auto& reset = activated(gate_of(x, before, 1));
    auto& recalled = problem_.algorithm.starts_with("lbr")
                         ? tape_.multiply(reset, tape_.add(weighted(before, "weights_iter", 2),
                                                           load("bias", {layer_, direction_, 3})))
                         : weighted(tape_.multiply(reset, before), "weights_iter", 2);
    auto& candidate = activated(tape_.add(from_source(x, 2), recalled), "eltwise_tanh");
    return tape_.add(candidate, tape_.multiply(update, tape_.add(before, candidate, -1)));
  }

  void run_layer(std::vector<Vector*>& sequence, std::int64_t row) {
    const bool is_lstm = problem_.algorithm == "vanilla_lstm";
    const Dims place{layer_, direction_, row};
    State state{&load("src_iter", place), is_lstm ? &load("src_iter_c", place) : nullptr};
    const bool reversed = direction_ == 1 || shape_.direction.ends_with("right2left");
    for (std::int64_t step = 0; step < steps_; ++step) {
      const auto time = reversed ? steps_ - 1 - step : step;
      auto*& x = sequence[time];
      if (is_lstm) {
        state = lstm_step(*x, state);
      } else {
        state.hidden = gates_of(problem_) == 1
                           ? &activated(gate_of(*x, *state.hidden, 0), shape_.activation)
                           : &gru_step(*x, *state.hidden, {time, row});
      }
      x = state.hidden;
    }
    const auto number = (layer_ * directions_of(problem_) + direction_) * batch_ + row;
    store(*state.hidden, "dst_iter", number * shape_.output_channels);
    if (is_lstm) store(*state.cell, "dst_iter_c", number * shape_.hidden_channels);
  }

  // The two directions meet only in the destination.
  void run_row(std::int64_t row) {
    if (!rows_.insert(row).second) return;
    const auto width = problem_.destination.dims[2];
    for (direction_ = 0; direction_ < directions_of(problem_); ++direction_) {
      tape_ = {};
      std::vector<Vector*> sequence(steps_);
      for (std::int64_t step = 0; step < steps_; ++step) sequence[step] = &load("src", {step, row});
      for (layer_ = 0; layer_ < shape_.layers; ++layer_) run_layer(sequence, row);
      for (std::int64_t step = 0; step < steps_; ++step) {
        store(*sequence[step], "dst",
              (step * batch_ + row) * width + direction_ * (width - shape_.output_channels));
      }
      if (problem_.backward()) tape_.backward();
    }
  }

  const cases::Problem& problem_;
  const Inputs& inputs_;
  const cases::Recurrence& shape_ = problem_.recurrence;
  std::int64_t steps_ = problem_.destination.dims[0], batch_ = problem_.destination.dims[1];
  Operands operands_;
  Tape tape_;
  std::int64_t layer_ = 0, direction_ = 0;
  std::set<std::int64_t> rows_;
  std::map<std::string, std::vector<double>> results_;
};

// Error bounds grow too fast in a recurrence, so each type has a fixed tolerance.
double tolerance_of(const cases::Problem& problem) {
  const auto& source = problem.sources[0];
  const double precision =
      problem.arithmetic.is_strict() ? precision_of(source) : element_of("bf16").precision;
  const double once =
      source.type == "u8" ? 2 / data_scale : 2 * std::max(precision, function_accuracy);
  return problem.backward() ? once * std::sqrt(source.dims[0] * source.dims[1]) : once;
}

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto network = std::make_shared<Network>(problem, inputs);
  const auto& dims = problem.destination.dims;
  const auto weights =
      cases::product(inputs["weights"].dims()) + cases::product(inputs["weights_iter"].dims());
  const auto row = static_cast<double>(weights) * static_cast<double>(dims[0]);
  const auto whole = row * static_cast<double>(dims[1]);
  // In 16 bits, a ReLU's argument too often falls on the wrong side of 0.
  const bool has_kinks = problem.backward() && problem.recurrence.activation == "eltwise_relu" &&
                         (problem.sources[0].type != "f32" || !problem.arithmetic.is_strict());
  // The documentation does not say how the two directions of an 8-bit RNN are summed. The library
  // adds both shifts.
  const bool is_undefined =
      !problem.scales.empty() && problem.recurrence.direction == "bidirectional_sum";
  constexpr double small = 2e7;
  constexpr std::int64_t most_kept = 1 << 25;
  const bool hopeless =
      has_kinks || is_undefined || cases::product(dims) > most_kept || weights > most_kept;
  const double cost = hopeless ? INFINITY : whole < small ? 1 : problem.backward() ? whole : row;

  Expectations expectations;
  for (const auto& operand : forward_operands(problem).list) {
    const bool quantised = operand.tensor.type == "u8";
    const auto formula = [=, name = operand.name, tolerance = tolerance_of(problem)](auto& index) {
      const double value = network->result(name, index);
      const Estimate estimate{value, tolerance * (1 + std::abs(value))};
      return quantised ? estimate * Estimate{data_scale} + Estimate{data_shift} : estimate;
    };
    expectations[operand.written ? operand.name : "diff_" + operand.name] = {formula, cost};
  }
  return expectations;
}

// An RNN keeps all gradients in f32, and usually adds to the gradients of its weights.
void adjust_gradient(const cases::Problem& problem, Operand& gradient) {
  gradient.tensor.type = "f32";
  if (gradient.tensor.dims.size() == 5)
    gradient.tensor.tag = problem.recurrence.weights_tag == "abcde" ? "abcde" : "any";
  const bool is_overwritten =
      gradient.name.starts_with("diff_src") || problem.recurrence.overwrites;
  if (gradient.written && !is_overwritten) gradient.pattern = {0};
}

RnnScales scales_of(const cases::Problem& problem) {
  const float scale = 1 / weight_unit(problem);
  const auto count =
      problem.scales[0].mask == 0 ? 1 : gates_of(problem) * problem.recurrence.hidden_channels;
  return {data_scale, data_shift, unrolled({scale, 2 * scale, 4 * scale}, count), scale};
}

const Primitive record{.add_operands = add_operands,
                       .expect = expect,
                       .backward_reads = [](auto& /*problem*/, auto& /*name*/) { return true; },
                       .adjust_gradient = adjust_gradient,
                       .chooses_backward_layouts = true,
                       .rnn_scales = scales_of};

#elif UPGATE_ERA == 3

Description describe(const Plan& p) {
  const auto& name = p.problem.algorithm;
  if (name == "vanilla_lstm")
    return era::describe_lstm(p, dnnl_lstm_forward_primitive_desc_create,
                              dnnl_lstm_backward_primitive_desc_create, "weights_peephole",
                              "weights_projection");
  if (name == "vanilla_gru")
    return era::describe_gru(p, dnnl_gru_forward_primitive_desc_create,
                             dnnl_gru_backward_primitive_desc_create);
  if (name == "lbr_gru")
    return era::describe_gru(p, dnnl_lbr_gru_forward_primitive_desc_create,
                             dnnl_lbr_gru_backward_primitive_desc_create);
  if (name == "vanilla_augru")
    return era::describe_augru(p, dnnl_augru_forward_primitive_desc_create,
                               dnnl_augru_backward_primitive_desc_create);
  if (name == "lbr_augru")
    return era::describe_augru(p, dnnl_lbr_augru_forward_primitive_desc_create,
                               dnnl_lbr_augru_backward_primitive_desc_create);
  return era::describe_cell(
      p, dnnl_vanilla_rnn_forward_primitive_desc_create,
      dnnl_vanilla_rnn_backward_primitive_desc_create,
      std::tuple(algorithm_named(p.problem.recurrence.activation), p.direction()),
      std::tuple(p.rnn_flags(), p.problem.alpha, 0.F));
}

#endif
}  // namespace upgate::kernels::primitives::rnn
