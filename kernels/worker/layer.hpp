#pragma once
#include <chrono>
#include <functional>
#include <optional>
#include <span>

#include "core/protocol/worker.hpp"
#include "kernels/api/era.hpp"
#include "kernels/process/buffer.hpp"

// Creates a primitive and fills its memory.
namespace upgate::kernels {

// Timing wants buffers placed as in a framework. A check wants them guarded, and filled without the
// library's reorders wherever that is possible, so that a reorder's fault is not blamed on the
// case. Sharing is a check in which the library's own scratchpad is used.
enum class Purpose { timing, checking, sharing };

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

// The argument's values, dense and in logical order.
Memory made_plain(const Plan& plan, const Argument& argument, const Memory& memory);

// A primitive with its data, ready to run.
struct Layer {
  std::shared_ptr<const Plan> plan;
  era::Binder primitive;
  std::vector<Memory> memories;  // one for each argument
  era::Run run;                  // throws Unsupported if the library returns an error

  // The same primitive on other memories.
  [[nodiscard]] Layer on(std::vector<Memory> others) const;
  // An argument's values in logical order; empty if there is no such argument.
  [[nodiscard]] std::vector<float> read(const std::string& name) const;
};

struct Prepared {
  Layer layer;
  std::chrono::duration<double, std::nano> creation;
  std::int64_t scratchpad = -1;  // bytes; the first releases do not report it
};

using Say = std::function<void(core::protocol::Reply)>;

struct Creation {
  Prepared prepared;            // its layer has no memories, and cannot run
  std::optional<Plan> forward;  // of a backward pass
};

// These announce each step first. create() makes the primitive alone.
Creation create(const cases::Problem& problem, Purpose purpose, const Say& say);
// If a backward pass needs results of the forward pass, the library computes them here. Throws
// std::bad_alloc.
Prepared add_data(const Creation& creation, Purpose purpose, const Say& say);
// Both of the above.
Prepared prepare(const cases::Problem& problem, Purpose purpose, const Say& say);

}  // namespace upgate::kernels
