#include "cases/direct_calls.hpp"
#include "kernels/attributes.hpp"
#include "kernels/reference/weighted.hpp"
#include "kernels/registry.hpp"

// The BRGeMM ukernel. With a beta of 1, it adds to the sums in "src1".
namespace upgate::kernels::primitives::brgemm {
#ifndef UPGATE_BINDING

// The sums come first, since a case that runs in place overwrites its first operand.
void add_operands(const cases::Problem& problem, Operands& operands) {
  if (problem.beta != 0) {
    auto sums = problem.destination;
    sums.type = cases::accumulator_type(problem);
    operands.read("src1", Role::source, sums, data_pattern);
  }
  const auto source = operands.list.size();
  add_weighted_operands(problem, operands);
  operands.list[source].broadcast_dims = {problem.destination.dims[0], problem.weights.dims[0]};
}

Expectations expect(const cases::Problem& problem, const Inputs& inputs) {
  const auto destination = [&problem, product = matrix_product(problem, inputs),
                            &sums = inputs["src1"], scale = inputs["scales:src"][0],
                            &scales = inputs["scales:weights"]](const Dims& index) {
    return biased(problem, product(index), 1, sums(index) * scale * scales(index));
  };
  return {{"dst", {destination, static_cast<double>(problem.reduction_length())}}};
}

const Primitive record{add_operands, expect};

#elif !defined(UPGATE_HAS_dnnl_brgemm_finalize)

era::DirectCall open(const Plan& /*p*/) {
  throw NotBuilt("ukernel API", "ONEDNN_EXPERIMENTAL_UKERNEL");
}

#else

using Kernel = std::shared_ptr<dnnl_brgemm>;
constexpr auto creating = "creating the ukernel";

// How many rows of the weights are interleaved. Later releases ask by the types, and not by the
// kernel.
std::int64_t interleaved_rows(auto ask, const Kernel& kernel, const cases::Problem& problem) {
  dnnl_pack_type_t pack{};
  if constexpr (requires { ask(kernel.get(), &pack); }) {
    check(ask(kernel.get(), &pack), creating);
  } else {
    check(ask(&pack, type_named(problem.sources[0].type), type_named(problem.weights.type)),
          creating);
  }
  const auto bits = static_cast<int>(element_of(problem.weights.type).bits);
  return pack == dnnl_pack_type_pack32 ? 32 / bits : 1;
}

Kernel create_kernel(const Plan& p) {
  const auto& problem = p.problem;
  const auto& source = problem.sources[0];
  const auto leading = problem.destination.strides[0];
  auto kernel =
      make(creating, dnnl_brgemm_destroy, dnnl_brgemm_create, source.dims[0], problem.channels,
           source.dims[2], problem.group, source.strides[0], problem.weights.strides[0], leading,
           type_named(source.type), type_named(problem.weights.type),
           type_named(cases::accumulator_type(problem)));
  check(dnnl_brgemm_set_add_C(kernel.get(), problem.beta != 0 ? 1 : 0), creating);
  if (cases::has_epilogue(problem)) {
    const_dnnl_post_ops_t post_ops = nullptr;
    check(dnnl_primitive_attr_get_post_ops(p.attributes.get(), &post_ops), creating);
    check(dnnl_brgemm_set_post_ops(kernel.get(), leading, type_named(problem.destination.type),
                                   post_ops),
          creating);
  }
  for (const auto& given : problem.scales) {
    const auto set = given.operand == "src"   ? dnnl_brgemm_set_A_scales
                     : given.operand == "dst" ? dnnl_brgemm_set_D_scales
                                              : dnnl_brgemm_set_B_scales;
    check(set(kernel.get(), given.mask), creating);
  }
  check(dnnl_brgemm_finalize(kernel.get()), creating);
  check(dnnl_brgemm_generate(kernel.get()), creating);
  return kernel;
}

// What the ukernel's user must keep for its calls.
class Call {
 public:
  Call(Kernel kernel, const cases::Problem& problem, const std::vector<era::Binding>& bindings)
      : kernel_(std::move(kernel)),
        source_(era::data_of(bindings, "src")),
        weights_(era::data_of(bindings, "weights")),
        destination_(era::data_of(bindings, "dst")),
        sums_(problem.beta != 0 ? era::data_of(bindings, "src1") : nullptr) {
    lay_out_batch(problem);
    std::size_t bytes = 0;
    check(dnnl_brgemm_get_scratchpad_size(kernel_.get(), &bytes), creating);
    scratchpad_.resize(bytes + 1);
    if (cases::has_epilogue(problem)) set_parameters(problem, bindings);
  }

  void run() {
    constexpr auto action = "executing the ukernel";
    check(dnnl_brgemm_set_hw_context(kernel_.get()), action);
    check(parameters_ ? dnnl_brgemm_execute_postops(kernel_.get(), source_, weights_,
                                                    offsets_.data(), sums_, destination_,
                                                    scratchpad_.data(), parameters_.get())
                      : dnnl_brgemm_execute(kernel_.get(), source_, weights_, offsets_.data(),
                                            destination_, scratchpad_.data()),
          action);
  }

 private:
  // Packs the weights if the kernel wants that, and finds each matrix of the batch.
  void lay_out_batch(const cases::Problem& problem) {
    const auto& source = problem.sources[0];
    const auto& element = element_of(problem.weights.type);
    const auto together = interleaved_rows(dnnl_brgemm_get_B_pack_type, kernel_, problem);
    const auto depth = source.dims[2];
    const auto leading = problem.weights.strides[0];
    const auto matrix = (depth + together - 1) / together * together * leading;
    for (std::int64_t number = 0; number < problem.group; ++number) {
      for (const auto bytes : {element_of(source.type).bytes_of(number * source.strides[1]),
                               element.bytes_of(number * matrix)})
        offsets_.push_back(static_cast<dnnl_dim_t>(bytes));
    }
    if (together == 1) return;
    packed_.resize(element.bytes_of(problem.group * matrix));
    for (std::int64_t row = 0; row < problem.group * depth; ++row) {
      const auto own = row % depth;
      const auto start =
          row / depth * matrix + own / together * together * leading + own % together;
      for (std::int64_t column = 0; column < problem.channels; ++column)
        element.set_code(
            packed_.data(), start + column * together,
            element.code_at(static_cast<const std::byte*>(weights_), row * leading + column));
    }
    weights_ = packed_.data();
  }

  void set_parameters(const cases::Problem& problem, const std::vector<era::Binding>& bindings) {
    parameters_ = make(creating, dnnl_ukernel_attr_params_destroy, dnnl_ukernel_attr_params_create);
    for (const auto& binding : bindings) {
      if (binding.name.starts_with("binary:")) operands_.push_back(binding.data);
    }
    if (!operands_.empty())
      check(dnnl_ukernel_attr_params_set_post_ops_args(parameters_.get(), operands_.data()),
            creating);
    for (const auto& given : problem.scales) {
      const auto set = given.operand == "src"   ? dnnl_ukernel_attr_params_set_A_scales
                       : given.operand == "dst" ? dnnl_ukernel_attr_params_set_D_scales
                                                : dnnl_ukernel_attr_params_set_B_scales;
      check(set(parameters_.get(), era::data_of(bindings, "scales:" + given.operand)), creating);
    }
    if (sums_ != nullptr) return;
    spare_sums_.resize(problem.destination.dims[0] * problem.destination.strides[0]);
    sums_ = spare_sums_.data();
  }

  Kernel kernel_;
  void *source_, *weights_, *destination_, *sums_;
  std::vector<dnnl_dim_t> offsets_;  // in bytes, of the source and the weights in turn
  std::vector<std::byte> packed_, scratchpad_;
  std::vector<float> spare_sums_;
  std::vector<const void*> operands_;
  std::shared_ptr<dnnl_ukernel_attr_params> parameters_;
};

era::DirectCall open(const Plan& p) {
  // Most CPUs read it as unsigned, and the API does not say whether this one does.
  if (p.problem.sources[0].type == "s8")
    throw Missing("the ukernel API leaves the compensation for an s8 source to its caller");
  return {cases::brgemm_implementation,
          [kernel = create_kernel(p), problem = p.problem](const auto& bindings) -> era::Run {
            return std::bind_front(&Call::run, std::make_shared<Call>(kernel, problem, bindings));
          }};
}

#endif
}  // namespace upgate::kernels::primitives::brgemm
