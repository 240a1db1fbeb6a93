#pragma once
#include <chrono>
#include <functional>

#include "core/protocol/worker.hpp"
#include "kernels/worker/memory.hpp"

namespace upgate::kernels {

// A primitive with its data, ready to run.
struct Layer {
  std::shared_ptr<const Plan> plan;
  era::Primitive primitive;
  std::vector<Memory> memories;  // one for each argument
  era::Run run;                  // throws Unsupported if the library returns an error

  // The same primitive on other memories.
  [[nodiscard]] Layer on(std::vector<Memory> others) const;
  // In logical order; empty if there is no such argument.
  [[nodiscard]] std::vector<float> read(const std::string& name) const;
};

struct Prepared {
  Layer layer;
  std::chrono::duration<double, std::nano> creation;
  std::int64_t scratchpad = -1;  // bytes; the first releases do not say
};

using Say = std::function<void(core::protocol::Reply)>;

// Creates the problem's primitive and gives it its data, saying each step first. What a backward
// pass needs of the forward pass, the library computes here. Throws std::bad_alloc only once the
// primitive has been created.
Prepared prepare(const cases::Problem& problem, Purpose purpose, const Say& say);

}  // namespace upgate::kernels
