#pragma once
#include <span>

#include "kernels/api/era.hpp"
#include "kernels/worker/buffer.hpp"

namespace upgate::kernels {

// Timing wants buffers placed as in a framework. A check wants them guarded, and filled without the
// library's reorders wherever that is possible, so that a fault in those is not blamed on others.
enum class Purpose { timing, checking };

struct Memory {
  Layout layout;
  Buffer buffer;

  [[nodiscard]] std::span<std::byte> bytes() const { return {buffer.get(), era::size_of(layout)}; }
};

// The library reports a size that does not hold the layout which it describes.
struct TooSmall {
  std::string name;
  std::size_t needed, reported;
};

// The plan's argument with its pattern, in its layout.
Memory materialise(const Plan& plan, const Argument& argument, Purpose purpose);
// The same values, dense and in logical order.
Memory made_plain(const Plan& plan, const Argument& argument, const Memory& memory);

}  // namespace upgate::kernels
