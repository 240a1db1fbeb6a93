// A team's own program: it multiplies two matrices with whatever oneDNN it was built against.
#include <dnnl.h>

namespace {

void multiply(int side) {
  dnnl_engine_t engine = nullptr;
  dnnl_engine_create(&engine, dnnl_cpu, 0);
  const dnnl_dims_t dims{side, side};
  dnnl_primitive_desc_t description = nullptr;
#if DNNL_VERSION_MAJOR < 3
  dnnl_memory_desc_t held{};
  const auto* layout = &held;
  dnnl_memory_desc_init_by_tag(&held, 2, dims, dnnl_f32, dnnl_ab);
  dnnl_matmul_desc_t operation{};
  dnnl_matmul_desc_init(&operation, layout, layout, nullptr, layout);
  dnnl_primitive_desc_create(&description, &operation, nullptr, engine, nullptr);
#else
  dnnl_memory_desc_t layout = nullptr;
  dnnl_memory_desc_create_with_tag(&layout, 2, dims, dnnl_f32, dnnl_ab);
  dnnl_matmul_primitive_desc_create(&description, engine, layout, layout, nullptr, layout, nullptr);
#endif
  const auto argument = [&](int number) {
    dnnl_exec_arg_t made{number, nullptr};
    dnnl_memory_create(&made.memory, layout, engine, DNNL_MEMORY_ALLOCATE);
    return made;
  };
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): without C++'s headers, it builds in an instant
  const dnnl_exec_arg_t arguments[]{argument(DNNL_ARG_SRC), argument(DNNL_ARG_WEIGHTS),
                                    argument(DNNL_ARG_DST)};
  dnnl_primitive_t primitive = nullptr;
  dnnl_primitive_create(&primitive, description);
  dnnl_stream_t stream = nullptr;
  dnnl_stream_create(&stream, engine, dnnl_stream_default_flags);
#ifdef CRASH
  __builtin_trap();
#endif
  for (int call = 0; call < 3; ++call) dnnl_primitive_execute(primitive, stream, 3, arguments);
}

}  // namespace

int main() {
  multiply(37);
#ifdef ALSO
  multiply(ALSO);
#endif
}
