// A test library that wraps a real oneDNN 3, and plants a fault in each f32 eltwise or matmul whose
// result has one of the lengths below. It is appended to a copy of the install's dnnl.h, so that
// whatever is compiled against that copy calls through it. It also says that each f16 matmul gets
// the reference implementation.
#ifndef UPGATE_FAULTY
#define UPGATE_FAULTY
#include <dnnl.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace faulty {

enum Length {
  crash = 101,
  same_crash,
  hang,
  wrong_element,
  unwritten,
  small_overrun,
  far_overrun,
  one_in_three,
  crash_in_creation,
  changed_input,
  refused,
  on_reference,
  wrong_in_company,
  never_cached,
  cached_by_shape,
  matmul_in_bf16
};

inline dnnl_dim_t length_of(const_dnnl_primitive_desc_t description) {
  dnnl_primitive_kind_t kind{};
  dnnl_primitive_desc_query(description, dnnl_query_primitive_kind, 0, &kind);
  if (kind != dnnl_eltwise && kind != dnnl_matmul) return 0;
  const auto* layout = dnnl_primitive_desc_query_md(description, dnnl_query_dst_md, 0);
  return static_cast<dnnl_dim_t>(dnnl_memory_desc_get_size(layout) / sizeof(float));
}

inline float* data_of(int wanted, const dnnl_exec_arg_t* arguments) {
  while (arguments->arg != wanted) ++arguments;
  void* data = nullptr;
  dnnl_memory_get_data_handle(arguments->memory, &data);
  return static_cast<float*>(data);
}

// Counts over all launches of one side, which share their working folder.
inline off_t count_call() {
  const int file = open("calls", O_WRONLY | O_CREAT | O_APPEND, 0600);
  const auto calls = write(file, ".", 1) == 1 ? lseek(file, 0, SEEK_END) : 0;
  close(file);
  return calls;
}

inline dnnl_status_t create(dnnl_primitive_t* primitive, const_dnnl_primitive_desc_t description) {
  if (length_of(description) == crash_in_creation) std::abort();
  if (length_of(description) == refused) return dnnl_unimplemented;
  if (length_of(description) == never_cached) {
    dnnl_set_primitive_cache_capacity(0);
    dnnl_set_primitive_cache_capacity(1024);
  }
  if (length_of(description) == cached_by_shape) {
    static dnnl_primitive_desc_t first = nullptr;
    if (first == nullptr) dnnl_primitive_desc_clone(&first, description);
    description = first;
  }
  return dnnl_primitive_create(primitive, description);
}

inline bool is_f16_matmul(const_dnnl_primitive_desc_t description) {
  dnnl_primitive_kind_t kind{};
  dnnl_primitive_desc_query(description, dnnl_query_primitive_kind, 0, &kind);
  dnnl_data_type_t type{};
  dnnl_memory_desc_query(dnnl_primitive_desc_query_md(description, dnnl_query_dst_md, 0),
                         dnnl_query_data_type, &type);
  return kind == dnnl_matmul && type == dnnl_f16;
}

inline dnnl_status_t query(const_dnnl_primitive_desc_t description, dnnl_query_t what, int index,
                           void* result) {
  const bool falls_back = length_of(description) == on_reference || is_f16_matmul(description);
  if (what != dnnl_query_impl_info_str || !falls_back)
    return dnnl_primitive_desc_query(description, what, index, result);
  *static_cast<const char**>(result) = "ref:any";
  return dnnl_success;
}

// Rounds the source for the call, and then restores it.
inline dnnl_status_t execute_in_bf16(const_dnnl_primitive_t primitive,
                                     const_dnnl_primitive_desc_t description, dnnl_stream_t stream,
                                     int count, const dnnl_exec_arg_t* arguments) {
  const auto bytes =
      dnnl_memory_desc_get_size(dnnl_primitive_desc_query_md(description, dnnl_query_src_md, 0));
  auto* source = data_of(DNNL_ARG_SRC, arguments);
  std::vector<std::uint32_t> bits(bytes / sizeof(float));
  std::memcpy(bits.data(), source, bytes);
  const auto exact = bits;
  for (auto& each : bits) each = (each + 0x8000U) & 0xffff0000U;
  std::memcpy(source, bits.data(), bytes);
  const auto status = dnnl_primitive_execute(primitive, stream, count, arguments);
  std::memcpy(source, exact.data(), bytes);
  return status;
}

inline dnnl_status_t execute(const_dnnl_primitive_t primitive, dnnl_stream_t stream, int count,
                             const dnnl_exec_arg_t* arguments) {
  const_dnnl_primitive_desc_t description = nullptr;
  dnnl_primitive_get_primitive_desc(primitive, &description);
  const auto length = length_of(description);
  if (length == crash || length == same_crash || (length == one_in_three && count_call() % 3 == 0))
    (void)std::raise(SIGSEGV);
  if (length == hang) pause();
  if (length == on_reference) usleep(2000);
  if (length == unwritten) return dnnl_success;
  if (length == matmul_in_bf16)
    return execute_in_bf16(primitive, description, stream, count, arguments);
  static std::atomic<int> running{0};
  const bool has_company = running++ > 0;
  if (length == wrong_in_company) usleep(100);
  const auto status = dnnl_primitive_execute(primitive, stream, count, arguments);
  --running;
  if (length == wrong_element || (length == wrong_in_company && has_company))
    data_of(DNNL_ARG_DST, arguments)[7] += 0.001F;
  if (length == small_overrun) data_of(DNNL_ARG_DST, arguments)[length] = 1;
  if (length == far_overrun) data_of(DNNL_ARG_DST, arguments)[length + 1000] = 1;
  if (length == changed_input) data_of(DNNL_ARG_SRC, arguments)[0] += 1;
  return status;
}

}  // namespace faulty

#define dnnl_primitive_create faulty::create
#define dnnl_primitive_desc_query faulty::query
#define dnnl_primitive_execute faulty::execute
#endif
