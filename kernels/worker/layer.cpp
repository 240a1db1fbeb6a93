#include "kernels/worker/layer.hpp"

#include <algorithm>

#include "kernels/process/guard.hpp"
#include "kernels/reference/primitive.hpp"

namespace upgate::kernels {
namespace {
using core::protocol::Phase;
using core::protocol::Step;

constexpr std::size_t most_reordered = 12 << 20;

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
  return {layout, purpose == Purpose::timing ? allocate(size) : allocate_guarded(name, size)};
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

// Allocates the argument in its layout, and fills it with its pattern.
Memory materialise(const Plan& plan, const Argument& argument, Purpose purpose) {
  auto memory = blank(argument.name, argument.layout, purpose);
  const auto& tensor = argument.tensor;
  if (purpose != Purpose::timing && !tensor.present())
    std::ranges::fill(memory.bytes(), filler_of(argument));
  if (!tensor.present()) return memory;
  const auto& element = element_of(tensor.type);
  const auto bytes = memory.bytes();
  const auto addressing = era::addressing_of(argument.layout);
  const auto needed = addressing ? element.bytes_of(addressing->end()) : 0;
  // Weights in a layout of the library's choice may hold more than their values. Where they do not,
  // those of 4 bits are filled here, since the library has no reorder between most of their
  // layouts.
  const bool is_opaque = tensor.is_any() && argument.role == Role::constant;
  const bool is_mere_values =
      needed == bytes.size() && primitive_of(plan.problem).rnn_scales == nullptr;
  const bool lacks_reorder = element.bits == 4 && (is_mere_values || !is_opaque);
  if (purpose != Purpose::timing && addressing && (!is_opaque || lacks_reorder)) {
    if (needed > bytes.size()) throw TooSmall{argument.name, needed, bytes.size()};
    fill(argument, *addressing, bytes);
  } else if (argument.pattern.empty()) {
    return memory;
  } else if (purpose == Purpose::timing &&
             (lacks_reorder || (is_mere_values && bytes.size() > most_reordered))) {
    // Timing needs plausible values, and not their order. To reorder a language model's weights
    // would take longer than to time them.
    fill_dense(argument.pattern, element, bytes);
  } else {
    fill_by_reorder(plan, argument, memory, purpose);
  }
  return memory;
}

std::vector<era::Binding> bindings_of(const Plan& plan, const std::vector<Memory>& memories) {
  std::vector<era::Binding> bindings;
  for (const auto& argument : plan.arguments) {
    auto* data = memories.empty() ? nullptr : memories[bindings.size()].buffer.get();
    bindings.push_back({argument.name, argument.is_grouped ? argument.described : argument.layout,
                        data, argument.written,
                        argument.is_host_scalar ? argument.tensor.type : ""});
  }
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    if (plan.arguments[i].is_grouped) bindings[i].offsets = era::data_of(bindings, "offsets");
  }
  return bindings;
}

Layer create_layer(Plan plan) {
  auto primitive = era::create_primitive(plan.description, bindings_of(plan, {}));
  return {std::make_shared<Plan>(std::move(plan)), std::move(primitive)};
}

std::size_t index_of(const Plan& plan, const std::string& name) {
  return std::ranges::find(plan.arguments, name, &Argument::name) - plan.arguments.begin();
}

bool is_from_forward(const Argument& argument) {
  return !argument.written && argument.pattern.empty();
}

Layer with_data(const Layer& layer, const Layer& forward, Purpose purpose) {
  const auto& plan = *layer.plan;
  check_room(plan.bytes());

  const bool backward = plan.problem.backward();
  const auto overwriter =
      plan.problem.in_place ? index_of(plan, backward ? "diff_src" : "dst") : plan.arguments.size();
  std::vector<Memory> memories;
  for (const auto& argument : plan.arguments) {
    if (is_from_forward(argument)) {
      const auto index = index_of(*forward.plan, argument.name);
      if (index == forward.memories.size() ||
          era::size_of(forward.memories[index].layout) < era::size_of(argument.layout))
        throw Unsupported(Refusal::invalid, "the forward pass does not make the " + argument.name +
                                                " that the backward pass wants");
      memories.push_back({argument.layout, forward.memories[index].buffer});
    } else {
      memories.push_back(memories.size() == overwriter ? Memory{}
                                                       : materialise(plan, argument, purpose));
    }
  }
  if (overwriter < memories.size()) {
    const auto& overwritten = memories[backward ? index_of(plan, "diff_dst") : 0];
    if (!era::are_same(overwritten.layout, plan.arguments[overwriter].layout))
      throw Unsupported(Refusal::invalid,
                        "in place, the source and the destination need one type and layout");
    memories[overwriter] = overwritten;
  }
  return layer.on(std::move(memories));
}

}  // namespace

Creation create(const cases::Problem& problem, Purpose purpose, const Say& say) {
  using Clock = std::chrono::steady_clock;
  const bool own_scratchpad = purpose == Purpose::checking;
  say(Step{Phase::create});
  auto plan = start_forward(problem);
  auto start = Clock::now();
  if (const auto open = era::opener_of(problem.kind)) {
    auto [implementation, binder] = open(plan);
    const auto creation = Clock::now() - start;
    say(core::protocol::Chose{plan.implementation = implementation});
    return {{{std::make_shared<Plan>(std::move(plan)), std::move(binder)}, creation}};
  }
  finish(plan, own_scratchpad);
  std::optional<Plan> forward;
  if (problem.backward()) {
    plan = start_backward(problem, forward.emplace(plan));
    start = Clock::now();
    finish(plan, own_scratchpad);
  }
  auto creation = Clock::now() - start;
  std::int64_t scratchpad = -1;
  dnnl_primitive_desc_query(plan.description.get(), dnnl_query_memory_consumption_s64, 0,
                            &scratchpad);
  // The query counts only what the library allocates itself.
  if (const auto own = index_of(plan, "scratchpad"); own < plan.arguments.size())
    scratchpad += static_cast<std::int64_t>(era::size_of(plan.arguments[own].layout));
  say(core::protocol::Chose{plan.implementation});
  start = Clock::now();
  auto layer = create_layer(std::move(plan));
  creation += Clock::now() - start;
  return {{std::move(layer), creation, scratchpad}, std::move(forward)};
}

Memory made_plain(const Plan& plan, const Argument& argument, const Memory& memory) {
  auto dense =
      blank(argument.name, dense_layout(plan, argument, argument.tensor.type), Purpose::timing);
  copy(memory, dense, nullptr);
  return dense;
}

Layer Layer::on(std::vector<Memory> others) const {
  auto bound = primitive(bindings_of(*plan, others));
  return {plan, primitive, std::move(others), std::move(bound)};
}

std::vector<float> Layer::read(const std::string& name) const {
  const auto index = index_of(*plan, name);
  if (index == memories.size()) return {};
  const auto& argument = plan->arguments[index];
  const auto& element = element_of(argument.tensor.type);
  const auto dense = made_plain(*plan, argument, memories[index]);
  std::vector<float> values(cases::product(argument.tensor.dims));
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(element.read(dense.buffer.get(), static_cast<std::int64_t>(i)));
  return values;
}

Prepared add_data(const Creation& creation, Purpose purpose, const Say& say) {
  const auto& [prepared, forward_plan] = creation;
  const auto& layer = prepared.layer;
  Layer forward;
  if (forward_plan && std::ranges::any_of(layer.plan->arguments, is_from_forward))
    forward = create_layer(*forward_plan);
  const Step filling{Phase::reorder,
                     layer.plan->bytes() + (forward.plan ? forward.plan->bytes() : 0)};
  say(filling);
  if (forward.plan) {
    forward = with_data(forward, {}, purpose);
    say(Step{Phase::execute});
    forward.run();
    say(filling);
  }
  return {with_data(layer, forward, purpose), prepared.creation, prepared.scratchpad};
}

Prepared prepare(const cases::Problem& problem, Purpose purpose, const Say& say) {
  return add_data(create(problem, purpose, say), purpose, say);
}

}  // namespace upgate::kernels
