#include "runners/search/minimal_build.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "util/text.hpp"

namespace upgate::runners {

std::vector<std::string> lean_options(const Comparison& comparison) {
  // Each with those that some implementation of it is made of. Group normalisation is not here:
  // up to 3.7, the option refuses its name.
  static const std::map<std::string, std::string> needs{
      {"binary", "BINARY"},
      {"bnorm", "BATCH_NORMALIZATION"},
      {"concat", "CONCAT"},
      {"conv", "CONVOLUTION INNER_PRODUCT MATMUL"},
      {"deconv", "DECONVOLUTION CONVOLUTION INNER_PRODUCT MATMUL"},
      {"eltwise", "ELTWISE"},
      {"ip", "INNER_PRODUCT MATMUL"},
      {"lnorm", "LAYER_NORMALIZATION"},
      {"lrn", "LRN"},
      {"matmul", "MATMUL"},
      {"pool", "POOLING"},
      {"prelu", "PRELU"},
      {"reduction", "REDUCTION"},
      {"reorder", "REORDER"},
      {"resampling", "RESAMPLING"},
      {"rnn", "RNN MATMUL"},
      {"shuffle", "SHUFFLE"},
      {"softmax", "SOFTMAX"},
      {"sum", "SUM"}};
  auto cases = comparison.cases;
  for (const auto& workload : comparison.workloads) {
    if (workload.facts.command) return {};
    cases.insert(cases.end(), workload.cases.begin(), workload.cases.end());
  }
  std::vector<std::string> options{"ONEDNN_BUILD_GRAPH=OFF"};
  // The worker fills tensors by reorders.
  std::set<std::string> primitives{"REORDER"};
  for (const auto& [id, problem] : cases) {
    const auto found = needs.find(problem.kind);
    if (found == needs.end()) return options;
    for (const auto& name : util::words(found->second)) primitives.insert(name);
    // On AArch64, a post-op may be a primitive of its own.
    if (!problem.post_ops.empty()) primitives.insert({"BINARY", "ELTWISE"});
  }
  options.push_back(fmt::format("DNNL_ENABLE_PRIMITIVE={}", fmt::join(primitives, ";")));
  return options;
}

}  // namespace upgate::runners
