// A test library that wraps a real oneDNN 3 and slows chosen primitives by a known share of their
// own time. It is appended to a copy of the install's dnnl.h, so that whatever is compiled against
// that copy calls through it. Each line of the file PLANTED_FILE has a share and a signature, or *.
#ifndef UPGATE_PLANTED
#define UPGATE_PLANTED
#include <dnnl.h>
#include <dnnl_debug.h>

#include <chrono>
#include <fstream>
#include <map>
#include <string>

namespace planted {

inline std::map<const_dnnl_primitive_t, double> shares;

// Such as "f32 1x64x56x56 64x64x3x3 1x64x56x56": the source's type and three shapes.
inline std::string signature_of(const_dnnl_primitive_desc_t description) {
  dnnl_data_type_t type{};
  dnnl_memory_desc_query(dnnl_primitive_desc_query_md(description, dnnl_query_src_md, 0),
                         dnnl_query_data_type, &type);
  std::string signature = dnnl_dt2str(type);
  for (const auto tensor : {dnnl_query_src_md, dnnl_query_weights_md, dnnl_query_dst_md}) {
    const auto* layout = dnnl_primitive_desc_query_md(description, tensor, 0);
    int rank = 0;
    const dnnl_dims_t* dims = nullptr;
    dnnl_memory_desc_query(layout, dnnl_query_ndims_s32, &rank);
    dnnl_memory_desc_query(layout, dnnl_query_dims, static_cast<void*>(&dims));
    for (int i = 0; i < rank; ++i) signature += (i == 0 ? " " : "x") + std::to_string((*dims)[i]);
  }
  return signature;
}

inline dnnl_status_t create(dnnl_primitive_t* primitive, const_dnnl_primitive_desc_t description) {
  static const auto chosen = [] {
    std::map<std::string, double> lines;
    std::ifstream file(PLANTED_FILE);
    std::string signature;
    for (double share = 0; std::getline(file >> share >> std::ws, signature);)
      lines[signature] = share;
    return lines;
  }();
  const auto status = dnnl_primitive_create(primitive, description);
  const auto found = chosen.find(chosen.contains("*") ? "*" : signature_of(description));
  shares[*primitive] = found == chosen.end() ? 0 : found->second;
  return status;
}

inline dnnl_status_t execute(const_dnnl_primitive_t primitive, dnnl_stream_t stream, int count,
                             const dnnl_exec_arg_t* arguments) {
  using Clock = std::chrono::steady_clock;
  const double share = shares[primitive];
  if (share == 0) return dnnl_primitive_execute(primitive, stream, count, arguments);
  const auto start = Clock::now();
  const auto status = dnnl_primitive_execute(primitive, stream, count, arguments);
  const auto took = Clock::now() - start;
  while (Clock::now() - start < took * (1 + share)) {
  }
  return status;
}

}  // namespace planted

#define dnnl_primitive_create planted::create
#define dnnl_primitive_execute planted::execute
#endif
