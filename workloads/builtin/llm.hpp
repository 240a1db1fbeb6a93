#pragma once
#include <cstdint>

#include "workloads/builtin/model.hpp"

// The built-in language model: a prompt and then the next token, through some of its layers.
namespace upgate::workloads {

// The size of this machine's last cache, in bytes.
[[nodiscard]] std::int64_t last_cache_size();

// Adds as many layers as it takes for the weights to outgrow a cache of that size, and a note.
void expand_llm(std::string_view text, ModelValues values, std::int64_t cache_size,
                core::Workload& workload);

}  // namespace upgate::workloads
