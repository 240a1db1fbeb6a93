// A test library that wraps a real oneDNN 3, and plants faults under conditions. It is appended to
// a copy of the install's dnnl.h. Each line of the file PLANTED_FILE is a fault, such as
//
//   wrong matmul rows = 1 depth >= 512 sum = 1
//
// "wrong" spoils the last sixteenth of the output, "slow" doubles the time, and "pause" adds 1.2 s.
// The conditions are on the measures below, which the library itself reports. "%" is "a multiple
// of", and "!%" its opposite. With PLANTED_HITS set, each creation prints the numbers of its
// faults.
#ifndef UPGATE_CONDITIONS
#define UPGATE_CONDITIONS
#include <dnnl.h>
#include <dnnl_debug.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

namespace conditions {

using Description = const_dnnl_primitive_desc_t;
using Measures = std::map<std::string, dnnl_dim_t>;

template <class Value>
Value asked(Description description, dnnl_query_t what) {
  Value value{};
  dnnl_primitive_desc_query(description, what, 0, static_cast<void*>(&value));
  return value;
}

template <class Value>
Value asked(const_dnnl_memory_desc_t layout, dnnl_query_t what) {
  Value value{};
  if (layout != nullptr) dnnl_memory_desc_query(layout, what, static_cast<void*>(&value));
  return value;
}

// An operand, or else its gradient.
struct Operand {
  Operand(Description description, dnnl_query_t own, dnnl_query_t gradient, int index = 0) {
    const auto* layout = dnnl_primitive_desc_query_md(description, own, index);
    if (asked<int>(layout, dnnl_query_ndims_s32) == 0)
      layout = dnnl_primitive_desc_query_md(description, gradient, index);
    const int rank = asked<int>(layout, dnnl_query_ndims_s32);
    const auto list = [&](dnnl_query_t what) {
      const auto* values = rank > 0 ? asked<const dnnl_dims_t*>(layout, what) : nullptr;
      return values != nullptr ? std::vector(&(*values)[0], &(*values)[rank])
                               : std::vector<dnnl_dim_t>(rank);
    };
    dims = list(dnnl_query_dims);
    strides = list(dnnl_query_strides);
    type = asked<dnnl_data_type_t>(layout, dnnl_query_data_type);
    is_blocked = asked<int>(layout, dnnl_query_inner_nblks_s32) > 0;
  }

  // A negative axis counts from the end. An axis that it lacks has size 1.
  [[nodiscard]] dnnl_dim_t size(int axis) const {
    const auto place = static_cast<std::size_t>(axis < 0 ? axis + std::ssize(dims) : axis);
    return place < dims.size() ? dims[place] : 1;
  }
  // Whether the last axis is longer than 1, and another axis lies inside it.
  [[nodiscard]] bool is_turned() const { return !is_blocked && size(-1) > 1 && strides.back() > 1; }

  std::vector<dnnl_dim_t> dims, strides;
  dnnl_data_type_t type;
  bool is_blocked;
};

inline void measure_attributes(Description description, Measures& measures) {
  const_dnnl_primitive_attr_t attributes = nullptr;
  dnnl_primitive_desc_get_attr(description, &attributes);
  const_dnnl_post_ops_t post_ops = nullptr;
  dnnl_primitive_attr_get_post_ops(attributes, &post_ops);
  for (int index = 0; index < dnnl_post_ops_len(post_ops); ++index)
    measures[dnnl_prim_kind2str(dnnl_post_ops_get_kind(post_ops, index))] = 1;
  dnnl_scratchpad_mode_t mode{};
  dnnl_primitive_attr_get_scratchpad_mode(attributes, &mode);
  measures["checked"] = mode == dnnl_scratchpad_mode_user ? 1 : 0;
}

inline Measures measure(Description description) {
  const Operand source(description, dnnl_query_src_md, dnnl_query_diff_src_md);
  const Operand second(description, dnnl_query_src_md, dnnl_query_diff_src_md, 1);
  const Operand weights(description, dnnl_query_weights_md, dnnl_query_diff_weights_md);
  const Operand bias(description, dnnl_query_weights_md, dnnl_query_diff_weights_md, 1);
  const Operand destination(description, dnnl_query_dst_md, dnnl_query_diff_dst_md);
  const auto rank = static_cast<int>(source.dims.size());
  const auto along_width = [&](dnnl_query_t what) {
    const auto* values = rank > 2 ? asked<const dnnl_dims_t*>(description, what) : nullptr;
    return values != nullptr ? (*values)[rank - 3] : 0;
  };
  Measures measures{
      {"rank", rank},
      {"batch", source.size(0)},
      {"channels", source.size(1)},
      {"width", source.size(-1)},
      {"outputs", destination.size(1)},
      {"rows", destination.size(-2)},
      {"depth", source.size(-1)},
      {"columns", destination.size(-1)},
      {"stride", along_width(dnnl_query_strides)},
      {"dilation", along_width(dnnl_query_dilations)},
      {"padding", along_width(dnnl_query_padding_l)},
      {"kernel", weights.dims.empty() ? along_width(dnnl_query_kernel) : weights.size(-1)},
      {"axis", asked<int>(description, dnnl_query_axis_s32)}};
  const std::map<std::string, bool> facts{
      {"f32", source.type == dnnl_f32},
      {"int8", source.type == dnnl_s8 || source.type == dnnl_u8},
      {"converts", source.type != destination.type},
      {"backward", asked<dnnl_prop_kind_t>(description, dnnl_query_prop_kind) >= dnnl_backward},
      {"bias", !bias.dims.empty()},
      {"groups", weights.dims.size() > source.dims.size()},
      {"blocked", source.is_blocked},
      {"turned", source.is_turned()},
      {"turned_weights", weights.is_turned()},
      {"turned_output", destination.is_turned()},
      {"shared_weights", rank > 2 && weights.size(0) < source.size(0)},
      {"broadcast", second.dims != source.dims},
      {"scale", (asked<unsigned>(description, dnnl_query_flags) & dnnl_use_scale) != 0},
      {dnnl_alg_kind2str(asked<dnnl_alg_kind_t>(description, dnnl_query_alg_kind)), true}};
  for (const auto& [name, holds] : facts) measures[name] = holds ? 1 : 0;
  measure_attributes(description, measures);
  return measures;
}

inline bool holds(std::istream& conditions, Measures& measures) {
  std::string name;
  std::string relation;
  for (dnnl_dim_t limit = 0; conditions >> name >> relation >> limit;) {
    const auto value = measures[name];
    if (!(relation == "="    ? value == limit
          : relation == ">=" ? value >= limit
                             : (value % limit == 0) == (relation == "%")))
      return false;
  }
  return true;
}

struct Effects {
  bool is_wrong = false, is_slow = false, pauses = false;
};
inline std::map<const_dnnl_primitive_t, Effects> effects;
inline std::mutex effects_mutex;

inline dnnl_status_t create(dnnl_primitive_t* primitive, Description description) {
  static const auto faults = [] {
    std::vector<std::string> lines;
    std::ifstream file(PLANTED_FILE);
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
  }();
  static const bool prints_hits = secure_getenv("PLANTED_HITS") != nullptr;
  const auto status = dnnl_primitive_create(primitive, description);
  if (status != dnnl_success) return status;
  const std::string kind =
      dnnl_prim_kind2str(asked<dnnl_primitive_kind_t>(description, dnnl_query_primitive_kind));
  auto measures = measure(description);
  Effects found;
  for (std::size_t number = 0; number < faults.size(); ++number) {
    if (faults[number].find(' ' + kind + ' ') != faults[number].find(' ')) continue;
    std::istringstream words(faults[number]);
    std::string effect;
    std::string own_kind;
    if (!holds(words >> effect >> own_kind, measures)) continue;
    if (prints_hits) std::cerr << number << '\n';
    // The worker's own reorders stay right, or a fault would show in every case with weights.
    found.is_wrong =
        found.is_wrong || (effect == "wrong" && (kind != "reorder" || measures["checked"] == 1));
    found.is_slow = found.is_slow || effect == "slow";
    found.pauses = found.pauses || effect == "pause";
  }
  const std::scoped_lock lock(effects_mutex);
  effects[*primitive] = found;
  return status;
}

inline void spoil(const_dnnl_memory_t output) {
  const_dnnl_memory_desc_t layout = nullptr;
  dnnl_memory_get_memory_desc(output, &layout);
  void* data = nullptr;
  dnnl_memory_get_data_handle(output, &data);
  const auto type = asked<dnnl_data_type_t>(layout, dnnl_query_data_type);
  const auto size = dnnl_data_type_size(type);
  const auto count = dnnl_memory_desc_get_size(layout) / size;
  for (auto index = count - (count + 15) / 16; index < count; ++index) {
    if (type == dnnl_f32) {
      auto& value = static_cast<float*>(data)[index];
      value += 1 + std::abs(value) / 2;
    } else {
      static_cast<unsigned char*>(data)[index * size + size - 1] ^= 0x40U;
    }
  }
}

inline dnnl_status_t execute(const_dnnl_primitive_t primitive, dnnl_stream_t stream, int count,
                             const dnnl_exec_arg_t* arguments) {
  using Clock = std::chrono::steady_clock;
  const auto own = [&] {
    const std::scoped_lock lock(effects_mutex);
    return effects[primitive];
  }();
  const auto start = own.is_slow ? Clock::now() : Clock::time_point();
  const auto status = dnnl_primitive_execute(primitive, stream, count, arguments);
  if (own.is_slow) {
    const auto took = Clock::now() - start;
    while (Clock::now() - start < 2 * took) {
    }
  }
  if (own.pauses) std::this_thread::sleep_for(std::chrono::milliseconds(1200));
  if (!own.is_wrong) return status;
  for (const int output : {DNNL_ARG_DIFF_SRC, DNNL_ARG_DIFF_WEIGHTS, DNNL_ARG_DST}) {
    const auto* found = std::find_if(arguments, arguments + count,
                                     [&](auto& argument) { return argument.arg == output; });
    if (found == arguments + count) continue;
    spoil(found->memory);
    break;
  }
  return status;
}

}  // namespace conditions

#define dnnl_primitive_create conditions::create
#define dnnl_primitive_execute conditions::execute
#endif
