#include "core/versions/build_options.hpp"

#include <set>

#include "cases/primitives.hpp"
#include "util/text.hpp"

namespace upgate::core {
namespace {

constexpr std::string_view primitives_option = "DNNL_ENABLE_PRIMITIVE=";
constexpr auto inference_option = "DNNL_ENABLE_WORKLOAD=INFERENCE";

std::string_view without_prefix(std::string_view name) {
  for (const std::string_view prefix : {"ONEDNN_", "DNNL_", "MKLDNN_"}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return {};
}

}  // namespace

std::optional<std::string> kernel_option(std::string_view name, std::string_view value) {
  constexpr std::size_t longest = 400;
  const std::string rest(without_prefix(name.substr(0, name.find(':'))));
  auto text = util::upper(value);
  if (!util::is_word(rest, "_") || !util::is_word(text, "_;") ||
      rest.size() + text.size() > longest)
    return std::nullopt;
  if (rest == "BUILD_GRAPH" || rest.starts_with("EXPERIMENTAL")) {
    text = util::is_listed(text, "ON TRUE YES Y 1") ? "ON" : "OFF";
  } else if (!util::is_listed(rest,
                              "CPU_RUNTIME ENABLE_WORKLOAD ENABLE_PRIMITIVE "
                              "ENABLE_PRIMITIVE_CPU_ISA ENABLE_GEMM_KERNELS_ISA")) {
    return std::nullopt;
  }
  const auto words = util::split(text, ';');
  const std::set sorted(words.begin(), words.end());
  // These two came after the library's last change of name.
  const auto* prefix =
      util::is_listed(rest, "BUILD_GRAPH ENABLE_GEMM_KERNELS_ISA") ? "ONEDNN_" : "DNNL_";
  return prefix + rest + "=" + util::join_filled({sorted.begin(), sorted.end()}, ";");
}

bool sets_option(const Strings& options, const std::string& option) {
  const auto key_of = [](const std::string& each) {
    const std::string name(option_name(each));
    return without_prefix(name).empty() ? name : "DNNL_" + std::string(without_prefix(name));
  };
  return util::has(options, key_of(option), key_of);
}

bool is_own_default(const std::string& option) {
  return util::fits_any(option,
                        {"*=OMP", "*=ALL", "*=TRAINING", "*_GRAPH=ON", "*EXPERIMENTAL*=OFF"});
}

Strings subset_options(std::string_view config) {
  constexpr std::string_view start = "#define BUILD_";
  std::map<std::string, bool> switches;
  for (auto at = config.find(start); at != std::string_view::npos;
       at = config.find(start, at + 1)) {
    const auto rest = config.substr(at + start.size(), 64);
    const auto words = util::words(rest.substr(0, rest.find_first_of("\"'\n")));
    if (words.size() == 2) switches.emplace(words[0], words[1] == "1");
  }
  Strings options;
  const auto add = [&](const std::string& name, const char* whole, const std::string& prefix,
                       std::string_view parts) {
    if (util::value_or(switches, whole, true)) return;
    const auto chosen = util::filter(
        util::words(parts), [&](auto& part) { return util::value_or(switches, prefix + part); });
    if (const auto option = kernel_option("DNNL_ENABLE_" + name, util::join(chosen, ";")))
      options.push_back(*option);
  };
  add("WORKLOAD", "TRAINING", "", "INFERENCE");
  add("PRIMITIVE", "PRIMITIVE_ALL", "",
      "BATCH_NORMALIZATION BINARY CONCAT CONVOLUTION DECONVOLUTION ELTWISE GATED_MLP "
      "GROUP_NORMALIZATION INNER_PRODUCT LAYER_NORMALIZATION LRN MATMUL POOLING PRELU REDUCTION "
      "REORDER RESAMPLING RNN SDPA SHUFFLE SOFTMAX SUM");
  add("PRIMITIVE_CPU_ISA", "PRIMITIVE_CPU_ISA_ALL", "", "SSE41 AVX2 AVX512 AMX");
  add("GEMM_KERNELS_ISA", "GEMM_KERNELS_ALL", "GEMM_", "SSE41 AVX2 AVX512");
  return options;
}

std::string option_against(const Strings& options, const cases::Problem& problem) {
  if (problem.backward() && util::has(options, inference_option)) return inference_option;
  const auto* option = util::find_if(options, [](const std::string& each) {
    return each.starts_with(primitives_option) && !is_own_default(each);
  });
  if (option == nullptr || util::is_listed(problem.kind, "gemm brgemm")) return {};
  const auto built = util::split(option->substr(primitives_option.size()), ';');
  const auto& primitive = cases::primitive_named(problem.kind);
  // The graph API makes attention of other primitives, and the worker fills tensors by reorders.
  const auto needed =
      util::words(primitive.is_graph ? "REORDER MATMUL SOFTMAX BINARY"
                                     : "REORDER " + util::upper(primitive.library_name));
  return std::ranges::all_of(needed, [&](auto& name) { return util::has(built, name); }) ? ""
                                                                                         : *option;
}

}  // namespace upgate::core
