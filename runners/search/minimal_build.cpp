#include <fmt/format.h>

#include <set>

#include "cases/primitives.hpp"
#include "runners/search/search.hpp"
#include "util/text.hpp"

namespace upgate::runners {

Strings minimal_build_options(const Comparison& comparison) {
  auto cases = comparison.cases;
  for (const auto& workload : comparison.workloads) {
    if (workload.facts.command || workload.facts.is_generated) return {};
    util::append(cases, workload.cases);
  }
  const auto is_graph = [](const cases::Case& each) {
    return cases::primitive_named(each.problem.kind).is_graph;
  };
  if (std::ranges::any_of(cases, is_graph)) return {};
  Strings options{"ONEDNN_BUILD_GRAPH=OFF"};
  // The worker fills tensors by reorders.
  std::set<std::string> primitives{"REORDER"};
  for (const auto& [id, problem] : cases) {
    const auto& primitive = cases::primitive_named(problem.kind);
    if (!primitive.has_build_option) return options;
    primitives.insert(util::upper(primitive.library_name));
    for (const auto& name : util::words(primitive.also_builds)) primitives.insert(name);
    // On AArch64, a post-op may run as a primitive of its own.
    if (!problem.post_ops.empty()) primitives.insert({"BINARY", "ELTWISE"});
  }
  options.push_back(fmt::format("DNNL_ENABLE_PRIMITIVE={}", fmt::join(primitives, ";")));
  return options;
}

}  // namespace upgate::runners
