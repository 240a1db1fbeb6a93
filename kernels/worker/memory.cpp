#include "kernels/worker/memory.hpp"

#include "kernels/process/guard.hpp"
#include "kernels/reference/primitive.hpp"

namespace upgate::kernels {
namespace {

void copy(const Memory& from, const Memory& to, const Attributes& attributes) {
  const std::vector<era::Binding> bindings{{"src", from.layout, from.buffer.get()},
                                           {"dst", to.layout, to.buffer.get(), true}};
  try {
    era::create_primitive(era::describe_reorder(from.layout.get(), to.layout.get(), attributes),
                          bindings)(bindings)();
  } catch (const Unsupported& refusal) {
    // The version lacks something that the worker needs, and not something that the case names.
    const auto kind = refusal.kind == Refusal::missing ? Refusal::invalid : refusal.kind;
    throw Unsupported(kind, std::string("reordering the data: ") + refusal.what());
  }
}

Memory blank(const std::string& name, const Layout& layout, Purpose purpose) {
  const auto size = era::size_of(layout);
  return {layout, purpose == Purpose::checking ? allocate_guarded(name, size) : allocate(size)};
}

Layout dense_layout(const Plan& plan, const Argument& argument, const std::string& type) {
  return era::layout_of({.name = argument.name, .tensor = plain(argument.tensor.dims, type)},
                        plan.problem);
}

// The weights of an 8-bit RNN start in f32, and the reorder quantises them.
void fill_by_reorder(const Plan& plan, const Argument& argument, const Memory& memory,
                     Purpose purpose) {
  const bool quantises =
      primitive_of(plan.problem).rnn_scales != nullptr && argument.tensor.type == "s8";
  const auto type = quantises ? "f32" : argument.tensor.type;
  const auto layout = dense_layout(plan, argument, type);
  const bool is_dense = era::are_same(layout, memory.layout);
  const auto dense = is_dense ? memory : blank("the plain " + argument.name, layout, purpose);
  fill_dense(argument.pattern, element_of(type), dense.bytes());
  if (is_dense) return;
  copy(dense, memory, quantises ? create_attributes(plan.problem) : nullptr);
}

}  // namespace

Memory materialise(const Plan& plan, const Argument& argument, Purpose purpose) {
  auto memory = blank(argument.name, argument.layout, purpose);
  const auto& tensor = argument.tensor;
  if (purpose == Purpose::checking && !tensor.present())
    std::ranges::fill(memory.bytes(), filler_of(argument));
  // Weights in a layout of the library's choice may hold more than their values.
  const bool is_opaque = argument.is_chosen() && argument.role == Role::constant;
  if (purpose == Purpose::checking && tensor.present() && !is_opaque) {
    if (const auto addressing = era::addressing_of(argument.layout)) {
      const auto needed = addressing->end() * element_of(tensor.type).size;
      if (needed > memory.bytes().size())
        throw TooSmall{argument.name, needed, memory.bytes().size()};
      fill(argument, *addressing, memory.bytes());
      return memory;
    }
  }
  if (!argument.pattern.empty()) fill_by_reorder(plan, argument, memory, purpose);
  return memory;
}

Memory made_plain(const Plan& plan, const Argument& argument, const Memory& memory) {
  auto dense =
      blank(argument.name, dense_layout(plan, argument, argument.tensor.type), Purpose::timing);
  copy(memory, dense, nullptr);
  return dense;
}

}  // namespace upgate::kernels
