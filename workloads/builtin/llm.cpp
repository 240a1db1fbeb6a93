#include "workloads/builtin/llm.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace upgate::workloads {
namespace {

constexpr std::int64_t all_layers = 32, weights_of_a_layer = 4096L * (6144 + 4096 + 3 * 14336);
// Enough tokens for the kernels of a matrix, and few enough for a pass to take a fraction of a
// second. The next token looks back on a longer text.
constexpr int prompt_tokens = 32, earlier_tokens = 1024;

}  // namespace

std::int64_t last_cache_size() {
  constexpr std::int64_t if_unknown = 100'000'000;
  const auto size = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return size > 0 ? size : if_unknown;
}

void expand_llm(std::string_view text, ModelValues values, std::int64_t cache_size,
                core::Workload& workload) {
  const std::map<std::string, int> bits{{"f32", 32}, {"bf16", 16}, {"int8", 8}, {"int4", 4}};
  const auto bytes = weights_of_a_layer * bits.at(values.at("type")) / 8;
  const auto layers = std::min(cache_size / bytes + 1, all_layers);
  values["layers"] = std::to_string(layers);
  const auto add = [&](const char* phase, int tokens, int keys) {
    values["phase"] = phase;
    values["tokens"] = std::to_string(tokens);
    values["keys"] = std::to_string(keys);
    values["rows"] = std::to_string(tokens * std::stoi(values.at("batch")));
    expand_model(text, values, workload);
  };
  add("prompt", prompt_tokens, prompt_tokens);
  add("token", 1, earlier_tokens);
  workload.facts.notes.push_back(
      fmt::format("it runs {} of its {} layers, whose {} MB of weights outgrow the caches", layers,
                  all_layers, layers * bytes / 1'000'000));
}

}  // namespace upgate::workloads
