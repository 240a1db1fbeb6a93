#pragma once
#include <span>

#include "kernels/api/era.hpp"
#include "kernels/process/buffer.hpp"

// Allocates and fills a primitive's arguments.
namespace upgate::kernels {

// Timing wants buffers placed as in a framework. A check wants them guarded, and filled without the
// library's reorders wherever that is possible, so that a reorder's fault is not blamed on the
// case.
enum class Purpose { timing, checking };

struct Memory {
  Layout layout;
  Buffer buffer;

  [[nodiscard]] std::span<std::byte> bytes() const { return {buffer.get(), era::size_of(layout)}; }
};

// Thrown when the library reports a size that is too small for the layout that it describes.
struct TooSmall {
  std::string name;
  std::size_t needed, reported;
};

// Allocates the argument in its layout, and fills it with its pattern.
Memory materialise(const Plan& plan, const Argument& argument, Purpose purpose);
// The same values, dense and in logical order.
Memory made_plain(const Plan& plan, const Argument& argument, const Memory& memory);

}  // namespace upgate::kernels
