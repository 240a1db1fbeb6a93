#include "kernels/pass.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace upgate::kernels {
namespace {

// For each operand, the name of the model's tensor that it is, or "" if it is the layer's own.
std::vector<std::string> tensor_names(const Layer& layer, const core::protocol::Link& link) {
  std::vector<std::string> names;
  auto input = link.inputs.begin();
  for (const auto& operand : layer.operands()) {
    auto& name = names.emplace_back();
    if (operand.role == Role::destination) name = link.output;
    if (operand.role == Role::source && input != link.inputs.end()) name = *input++;
  }
  return names;
}

Buffer copy_of(const Memory& memory, std::size_t bytes) {
  auto buffer = allocate(bytes);
  std::memcpy(buffer.get(), memory.buffer.get(), size_of(memory.layout));
  return buffer;
}

}  // namespace

Layer::Layer(std::shared_ptr<const Plan> plan, Primitive primitive, std::vector<Memory> memories)
    : plan_(std::move(plan)), primitive_(std::move(primitive)), memories_(std::move(memories)) {
  for (std::size_t i = 0; i < memories_.size(); ++i) {
    arguments_.push_back({operands()[i].argument, memories_[i].handle.get()});
  }
}

void Layer::execute() const {
  check(dnnl_primitive_execute(primitive_.get(), stream(), static_cast<int>(arguments_.size()),
                               arguments_.data()),
        "executing the primitive");
  check(dnnl_stream_wait(stream()), "executing the primitive");
}

std::vector<float> Layer::read(int argument) const {
  const auto operand = std::ranges::find(operands(), argument, &Operand::argument);
  if (operand == operands().end()) return {};
  return read_values(memories_[operand - operands().begin()], operand->tensor.dims);
}

Layer load(const std::shared_ptr<const Plan>& plan, Primitive primitive) {
  std::vector<Memory> memories;
  for (const auto& operand : plan->operands) {
    if (operand.role != Role::destination || !plan->problem.in_place) {
      memories.push_back(materialise(operand));
    } else if (dnnl_memory_desc_equal(operand.layout.get(), memories[0].layout.get()) != 0) {
      memories.emplace_back(operand.layout, memories[0].buffer);
    } else {
      throw Unsupported("in place, the source and the destination need one type and layout");
    }
  }
  return {plan, std::move(primitive), std::move(memories)};
}

Pass chain(const std::vector<core::protocol::Link>& links, const std::map<int, Pass>& slots) {
  std::map<std::string, std::size_t> sizes;
  for (const auto& link : links) {
    const auto& layer = slots.at(link.slot).front();
    const auto names = tensor_names(layer, link);
    for (std::size_t i = 0; i < names.size(); ++i) {
      sizes[names[i]] = std::max(sizes[names[i]], size_of(layer.memories()[i].layout));
    }
  }

  std::map<std::string, Buffer> tensors;
  std::set<int> called;
  Pass pass;
  for (const auto& link : links) {
    const auto& layer = slots.at(link.slot).front();
    const auto names = tensor_names(layer, link);
    const bool first_call = called.insert(link.slot).second;
    std::vector<Memory> memories;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto& own = layer.memories()[i];
      const auto& name = names[i];
      if (name.empty()) {
        memories.emplace_back(own.layout,
                              first_call ? own.buffer : copy_of(own, size_of(own.layout)));
        continue;
      }
      if (!tensors.contains(name)) tensors[name] = copy_of(own, sizes[name]);
      memories.emplace_back(own.layout, tensors[name]);
    }
    pass.push_back(layer.on(std::move(memories)));
  }
  return pass;
}

}  // namespace upgate::kernels
