#include "kernels/worker/pass.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace upgate::kernels {
namespace {

// For each operand, its name in the model, or "" if only this layer uses the operand.
std::vector<std::string> tensor_names(const Layer& layer, const core::protocol::Link& link) {
  std::vector<std::string> names;
  auto input = link.inputs.begin();
  for (const auto& operand : layer.plan->arguments) {
    auto& name = names.emplace_back();
    if (operand.role == Role::destination) name = link.output;
    if (operand.role == Role::source && input != link.inputs.end()) name = *input++;
  }
  return names;
}

Buffer copy_of(const Memory& memory, std::size_t bytes) {
  auto buffer = allocate(bytes);
  std::memcpy(buffer.get(), memory.buffer.get(), era::size_of(memory.layout));
  return buffer;
}

}  // namespace

Pass chain(const std::vector<core::protocol::Link>& links, const std::map<int, Pass>& slots) {
  std::map<std::string, std::size_t> sizes;
  for (const auto& link : links) {
    const auto& layer = slots.at(link.slot).front();
    const auto names = tensor_names(layer, link);
    for (std::size_t i = 0; i < names.size(); ++i) {
      sizes[names[i]] = std::max(sizes[names[i]], era::size_of(layer.memories[i].layout));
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
      const auto& own = layer.memories[i];
      const auto& name = names[i];
      if (name.empty()) {
        memories.push_back(
            {own.layout, first_call ? own.buffer : copy_of(own, own.bytes().size())});
        continue;
      }
      if (!tensors.contains(name)) tensors[name] = copy_of(own, sizes[name]);
      memories.push_back({own.layout, tensors[name]});
    }
    pass.push_back(layer.on(std::move(memories)));
  }
  return pass;
}

}  // namespace upgate::kernels
