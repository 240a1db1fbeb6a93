#include "cases/direct_calls.hpp"
#include "kernels/reference/weighted.hpp"
#include "kernels/registry.hpp"

#if UPGATE_ERA > 0
UPGATE_MAY_LACK(gemm_s8s8s32)
UPGATE_MAY_LACK(gemm_u8s8s32)
UPGATE_MAY_LACK(sgemm)
// Frameworks call this one, but no header declares it.
extern "C" [[gnu::weak]] dnnl_status_t dnnl_gemm_bf16bf16f32(char, char, dnnl_dim_t, dnnl_dim_t,
                                                             dnnl_dim_t, float, const void*,
                                                             dnnl_dim_t, const void*, dnnl_dim_t,
                                                             float, float*, dnnl_dim_t);
#endif

// The GEMM functions. A threadpool build runs them on the calling thread, as TensorFlow wants.
namespace upgate::kernels::primitives::gemm {
#ifndef UPGATE_BINDING

const Primitive record{add_weighted_operands, expect_matrix_product};

#elif UPGATE_ERA == 0

era::DirectCall open(const Plan& /*p*/) {
  throw Missing("this version's GEMM functions have another interface");
}

#else

// Converts to the pointer that each function takes.
struct Matrix {
  void* data;
  template <class Value>
  operator Value*() const {
    return static_cast<Value*>(data);
  }
};

dnnl_status_t multiply(const cases::Problem& problem, const cases::GemmCall& call, Matrix a,
                       Matrix b, Matrix c) {
  const auto& [dims, type, tag, strides] = problem.sources[0];
  const auto rows = dims[0];
  const auto depth = dims[1];
  const auto of_floats = [&](auto function) {
    return function(call.a.transposition, call.b.transposition, rows, problem.channels, depth,
                    call.alpha, a, call.a.leading, b, call.b.leading, call.beta, c, call.c.leading);
  };
  const auto of_integers = [&](auto function) {
    return function(call.a.transposition, call.b.transposition, 'F', rows, problem.channels, depth,
                    call.alpha, a, call.a.leading, call.a.offset, b, call.b.leading, call.b.offset,
                    call.beta, c, call.c.leading, &call.c.offset);
  };
  if (type == "f32") return of_floats(::dnnl_sgemm);
  if (type == "u8") return of_integers(::dnnl_gemm_u8s8s32);
  if (type == "s8") return of_integers(::dnnl_gemm_s8s8s32);
  if (dnnl_gemm_bf16bf16f32 == nullptr) throw Missing("this version has no gemm_bf16bf16f32");
  return of_floats(dnnl_gemm_bf16bf16f32);
}

era::DirectCall open(const Plan& p) {
  return {cases::gemm_implementation, [problem = p.problem](const auto& bindings) -> era::Run {
            return [problem, call = cases::gemm_call(problem), a = era::data_of(bindings, "src"),
                    b = era::data_of(bindings, "weights"), c = era::data_of(bindings, "dst")] {
              check(multiply(problem, call, {a}, {b}, {c}), "calling the GEMM");
            };
          }};
}

#endif
}  // namespace upgate::kernels::primitives::gemm
