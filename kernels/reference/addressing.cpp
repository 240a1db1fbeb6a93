#include "kernels/reference/addressing.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace upgate::kernels {
namespace {

// Whether the elements lie in logical order, and fill all of the memory.
bool is_dense(const Addressing& addressing, const Element& element, std::size_t bytes) {
  std::int64_t count = 1;
  for (auto axis = addressing.dims.size(); axis-- > 0; count *= addressing.dims[axis]) {
    if (addressing.dims[axis] > 1 && addressing.strides[axis] != count) return false;
  }
  return addressing.blocks.empty() && count * element.bits == 8 * bytes;
}

}  // namespace

std::int64_t Addressing::offset(std::size_t axis, std::int64_t position) const {
  std::int64_t inside = 0;
  std::int64_t stride = 1;
  for (auto block = blocks.rbegin(); block != blocks.rend(); stride *= block++->size) {
    if (block->axis != axis) continue;
    inside += position % block->size * stride;
    position /= block->size;
  }
  return inside + position * strides[axis];
}

std::int64_t Addressing::offset(const Dims& index) const {
  std::int64_t sum = 0;
  for (std::size_t axis = 0; axis < index.size(); ++axis) sum += offset(axis, index[axis]);
  return sum;
}

std::int64_t Addressing::end() const {
  auto last = padded;
  for (auto& size : last) --size;
  return offset(last) + 1;
}

std::optional<Addressing> addressing_by_tag(const cases::Tensor& tensor) {
  constexpr std::int64_t largest_block = 4096;
  const auto& [dims, type, tag, strides] = tensor;
  const auto rank = dims.size();
  if (tag.size() <= rank) return std::nullopt;
  Addressing addressing{dims, dims, Dims(rank)};
  Dims block_of(rank, 1);
  for (const auto *at = tag.data() + rank, *end = tag.data() + tag.size(); at != end; ++at) {
    std::int64_t size = 0;
    at = std::from_chars(at, end, size).ptr;
    const std::size_t axis = *at - 'a';
    if (axis >= rank || size < 2 || size > largest_block / block_of[axis] ||
        cases::product(block_of) * size > largest_block * largest_block ||
        addressing.blocks.size() == 12)
      return std::nullopt;
    addressing.blocks.push_back({axis, size});
    block_of[axis] *= size;
  }
  auto stride = cases::product(block_of);
  for (auto place = rank; place-- > 0;) {
    const std::size_t axis = std::tolower(tag[place]) - 'a';
    if (axis >= rank || addressing.strides[axis] != 0 ||
        (std::isupper(tag[place]) != 0) != (block_of[axis] > 1))
      return std::nullopt;
    const auto count = (dims[axis] + block_of[axis] - 1) / block_of[axis];
    addressing.padded[axis] = count * block_of[axis];
    addressing.strides[axis] = stride;
    stride *= count;
  }
  return addressing;
}

std::byte filler_of(const Operand& operand) {
  const bool is_float_output =
      operand.written && operand.tensor.present() && !element_of(operand.tensor.type).is_integer();
  return is_float_output ? std::byte{0xff} : std::byte{0x4b};
}

Element::Code filler_code(const Operand& operand, std::int64_t offset) {
  std::array<std::byte, 16> bytes{};
  bytes.fill(filler_of(operand));
  return element_of(operand.tensor.type).code_at(bytes.data(), offset % 2);
}

void fill(const Operand& operand, const Addressing& addressing, std::span<std::byte> memory) {
  const auto& element = element_of(operand.tensor.type);
  if (!operand.pattern.empty() && is_dense(addressing, element, memory.size()))
    return fill_dense(operand.pattern, element, memory);
  std::memset(memory.data(), std::to_integer<int>(filler_of(operand)), memory.size());
  const bool is_padded = addressing.padded != addressing.dims;
  if (is_padded)
    addressing.walk(addressing.padded, [&](auto at) { element.set_code(memory.data(), at, 0); });
  if (!is_padded && operand.pattern.empty()) return;
  std::vector<Element::Code> codes(
      std::min(std::ssize(operand.pattern), cases::product(addressing.dims)));
  std::ranges::transform(std::span(operand.pattern).first(codes.size()), codes.begin(),
                         element.encode);
  if (codes.empty()) codes = {filler_code(operand, 0)};
  std::size_t next = 0;
  addressing.walk(addressing.dims, [&](auto at) {
    element.set_code(memory.data(), at, codes[next]);
    next = next + 1 == codes.size() ? 0 : next + 1;
  });
}

void fill_dense(const Pattern& pattern, const Element& element, std::span<std::byte> memory) {
  // Two periods end on a whole byte in every type.
  const auto count =
      std::min<std::int64_t>(std::ssize(pattern) * (element.bits == 4 ? 2 : 1),
                             std::ssize(memory) * 8 / static_cast<int>(element.bits));
  std::vector<std::byte> values(element.bytes_of(count));
  for (std::int64_t i = 0; i < count; ++i)
    element.set_code(values.data(), i, element.encode(pattern[i % pattern.size()]));
  for (std::size_t at = 0; count > 0 && at < memory.size(); at += values.size())
    std::memcpy(&memory[at], values.data(), std::min(values.size(), memory.size() - at));
}

}  // namespace upgate::kernels
