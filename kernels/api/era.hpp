#pragma once
#include <functional>

#include "kernels/api/plan.hpp"
#include "kernels/reference/addressing.hpp"

// An era is told by what its headers have, and never by a version number.
#if defined(UPGATE_HAS_dnnl_convolution_forward_primitive_desc_create)
#define UPGATE_ERA 3
#elif defined(UPGATE_HAS_dnnl_pooling_v2_forward_desc_init)
#define UPGATE_ERA 2
#elif defined(UPGATE_HAS_dnnl_primitive_execute)
#define UPGATE_ERA 1
#else
#define UPGATE_ERA 0
#endif

// What each of kernels/eras provides. All of it throws Unsupported for what the install lacks.
namespace upgate::kernels::era {

bool has_primitive(const std::string& kind);

Layout layout_of(const Operand& operand, const cases::Problem& problem);
// What the library reports, which for blocked layouts is more than the elements need. 0 for "any".
std::size_t size_of(const Layout& layout);
bool are_same(const Layout& one, const Layout& other);
// Empty if only the library knows its way around the layout.
std::optional<Addressing> addressing_of(const Layout& layout);

// Before there are layouts: sets scales and zero points, and rewrites arguments and post-ops that
// the era takes in another form.
void adapt(Plan& plan);
// With the scales of an RNN of 8 bits, which the reorders of its weights need too.
Attributes recurrent_attributes(const cases::Problem& problem);
dnnl_status_t append(dnnl_post_ops_t post_ops, const Plan& plan, int index);
void want_scratchpad(const Attributes& attributes);
Description describe(const Plan& plan);
Description describe_reorder(LayoutData* from, LayoutData* to, const Attributes& attributes);
// Null if the primitive has no such argument.
Layout chosen_layout(const Description& description, const std::string& name);

struct Binding {
  std::string name;
  Layout layout;
  void* data = nullptr;
  bool written = false;
};

// Runs a primitive to its end.
using Run = std::function<void()>;
// Gives a primitive its memory.
using Primitive = std::function<Run(const std::vector<Binding>&)>;

// The bindings need no data yet.
Primitive create_primitive(const Description& description, const std::vector<Binding>& bindings);

}  // namespace upgate::kernels::era
