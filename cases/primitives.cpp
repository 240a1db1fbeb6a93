#include "cases/primitives.hpp"

#include <algorithm>

#include "cases/line.hpp"
#include "util/text.hpp"

// To register cases/primitives/NAME.cpp, add X(NAME). The order is that of the kernel suite.
// clang-format off
#define UPGATE_CASE_PRIMITIVES(X) \
  X(conv) X(deconv) X(ip) X(matmul) \
  X(pool) X(resampling) X(softmax) X(bnorm) X(lnorm) X(gnorm) X(lrn) X(eltwise) X(shuffle) \
  X(reduction) X(binary) X(prelu) X(sum) X(concat) X(reorder) X(rnn) \
  X(gemm) X(brgemm) X(sdpa)
#define UPGATE_DECLARE_RECORD(name) namespace primitives::name { Primitive record(); }
#define UPGATE_LIST_RECORD(name) primitives::name::record(),
// clang-format on

namespace upgate::cases {

UPGATE_CASE_PRIMITIVES(UPGATE_DECLARE_RECORD)

const std::vector<Primitive>& all_primitives() {
  static const std::vector<Primitive> all{UPGATE_CASE_PRIMITIVES(UPGATE_LIST_RECORD)};
  return all;
}

const Primitive* find_primitive(std::string_view name) {
  return util::find(all_primitives(), name, &Primitive::name);
}

const Primitive& primitive_named(std::string_view name) {
  if (const auto* primitive = find_primitive(name)) return *primitive;
  auto names = util::map(all_primitives(), [](auto& each) { return std::string(each.name); });
  std::ranges::sort(names);
  refuse_choice("the primitive", name, util::join(names, " "));
}

}  // namespace upgate::cases
