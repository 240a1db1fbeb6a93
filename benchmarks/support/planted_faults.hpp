// A test library that wraps a real oneDNN 2 or 3 with the faults that one commit of a planted
// history has. It is appended to a copy of the install's dnnl.h, after the commit's PLANTED_FAULTS,
// which is a text such as "crash slowdown". Each fault is in one primitive.
#ifndef UPGATE_HISTORY_FAULTS
#define UPGATE_HISTORY_FAULTS
#include <dnnl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>

namespace history_faults {

inline bool has(const char* fault, dnnl_primitive_kind_t where,
                const_dnnl_primitive_desc_t description) {
  dnnl_primitive_kind_t kind{};
  dnnl_primitive_desc_query(description, dnnl_query_primitive_kind, 0, &kind);
  return kind == where && std::strstr(PLANTED_FAULTS, fault) != nullptr;
}

inline dnnl_status_t create(dnnl_primitive_t* primitive, const_dnnl_primitive_desc_t description) {
  if (has("refusal", dnnl_shuffle, description)) return dnnl_unimplemented;
  return dnnl_primitive_create(primitive, description);
}

inline dnnl_status_t query(const_dnnl_primitive_desc_t description, dnnl_query_t what, int index,
                           void* result) {
  if (what != dnnl_query_impl_info_str || !has("fallback", dnnl_binary, description))
    return dnnl_primitive_desc_query(description, what, index, result);
  *static_cast<const char**>(result) = "ref:any";
  return dnnl_success;
}

inline dnnl_status_t execute(const_dnnl_primitive_t primitive, dnnl_stream_t stream, int count,
                             const dnnl_exec_arg_t* arguments) {
  using Clock = std::chrono::steady_clock;
  const_dnnl_primitive_desc_t description = nullptr;
  dnnl_primitive_get_primitive_desc(primitive, &description);
  if (has("crash", dnnl_eltwise, description)) (void)std::raise(SIGSEGV);
  if (has("unwritten", dnnl_lrn, description)) return dnnl_success;
  if (has("fallback", dnnl_binary, description)) usleep(1000);
  if (has("sleep", dnnl_binary, description)) usleep(9000);
  const double share = has("slowdown", dnnl_matmul, description) ? 0.15 : 0;
  const auto start = Clock::now();
  const auto status = dnnl_primitive_execute(primitive, stream, count, arguments);
  const auto took = Clock::now() - start;
  while (Clock::now() - start < took * (1 + share)) {
  }
  return status;
}

}  // namespace history_faults

#define dnnl_primitive_create history_faults::create
#define dnnl_primitive_desc_query history_faults::query
#define dnnl_primitive_execute history_faults::execute
#endif
