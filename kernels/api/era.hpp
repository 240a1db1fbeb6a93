#pragma once
#include <algorithm>
#include <functional>
#include <map>

#include "kernels/api/plan.hpp"
#include "kernels/reference/addressing.hpp"

// The interface that each era of oneDNN's API implements, in eraN.hpp. Every function throws
// Unsupported for what the install lacks.

// The era is detected from the functions in the headers, and never from a version number.
#if defined(UPGATE_HAS_dnnl_convolution_forward_primitive_desc_create)
#define UPGATE_ERA 3
#elif defined(UPGATE_HAS_dnnl_pooling_v2_forward_desc_init)
#define UPGATE_ERA 2
#elif defined(UPGATE_HAS_dnnl_primitive_execute)
#define UPGATE_ERA 1
#else
#define UPGATE_ERA 0
#endif

namespace upgate::kernels::era {

// By primitive, the function that has the library pick an implementation for a plan.
using Describers = std::map<std::string, Description (*)(const Plan&)>;
const Describers& describers();

Layout layout_of(const Operand& operand, const cases::Problem& problem);
// The bytes that the library reports, which include a blocked layout's padding. 0 for "any".
std::size_t size_of(const Layout& layout);
bool are_same(const Layout& one, const Layout& other);
// Empty if the layout is opaque.
std::optional<Addressing> addressing_of(const Layout& layout);

// Sets scales and zero points, and rewrites the arguments and post-ops that the era takes in
// another form. It runs before the arguments get their layouts.
void adapt(Plan& plan);
// Appends the plan's post-op at this index.
dnnl_status_t append(dnnl_post_ops_t post_ops, const Plan& plan, int index);
void want_scratchpad(const Attributes& attributes);
Description describe_reorder(LayoutData* from, LayoutData* to, const Attributes& attributes);
// Null if the primitive has no such argument.
Layout chosen_layout(const Description& description, const std::string& name);

struct Binding {
  std::string name;
  Layout layout;
  void* data = nullptr;
  bool written = false;
  std::string host_type;    // set for a host scalar
  void* offsets = nullptr;  // set for a grouped tensor
};

// Null if there is no such binding.
inline void* data_of(const std::vector<Binding>& bindings, const std::string& name) {
  const auto found = std::ranges::find(bindings, name, &Binding::name);
  return found == bindings.end() ? nullptr : found->data;
}

// Runs a primitive to its end.
using Run = std::function<void()>;
// Binds a created primitive to memory.
using Binder = std::function<Run(const std::vector<Binding>&)>;

// A call that has no primitive descriptor, such as dnnl_sgemm.
struct DirectCall {
  std::string implementation;
  Binder binder;
};
using Opener = DirectCall (*)(const Plan&);
// Null for a primitive that has a descriptor. The same in every era.
Opener opener_of(const std::string& kind);

// The bindings need no data yet.
Binder create_primitive(const Description& description, const std::vector<Binding>& bindings);

}  // namespace upgate::kernels::era
