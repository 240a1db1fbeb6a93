#include "cases/cpp_call.hpp"

#include <fmt/format.h>

#include <map>

#include "cases/attributes.hpp"
#include "cases/case.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

std::string dims_literal(const Dims& dims) {
  const auto literal = [](auto size) {
    return size == run_time_size ? "DNNL_RUNTIME_DIM_VAL" : std::to_string(size);
  };
  return fmt::format("memory::dims{{{}}}", util::join(dims, ", ", literal));
}

std::string propagation_of(const Problem& problem, bool is_backward) {
  if (!is_backward) return problem.training ? "forward_training" : "forward_inference";
  const bool has_weights =
      !weights_type(problem).empty() || problem.flags.find_first_of("CH") != std::string::npos;
  return problem.weights_gradient && has_weights ? "backward" : "backward_data";
}

std::string flags_of(const Problem& problem) {
  const std::map<char, std::string> names{{'G', "use_global_stats"},   {'C', "use_scale"},
                                          {'H', "use_shift"},          {'R', "fuse_norm_relu"},
                                          {'A', "fuse_norm_add_relu"}, {'M', "rms_norm"}};
  const auto literal = [&](char flag) { return "normalization_flags::" + names.at(flag); };
  return problem.flags.empty() ? "normalization_flags::none"
                               : util::join(problem.flags, " | ", literal);
}

// As in the worker, a release without inf_as_zero runs the plain softmax.
std::string algorithm_literal(const std::string& name) {
  if (name != softmax_inf_as_zero) return "algorithm::" + name;
  return fmt::format(
      "(DNNL_VERSION_MAJOR * 100 + DNNL_VERSION_MINOR >= 308 ? static_cast<algorithm>({}) : "
      "algorithm::softmax_accurate)",
      softmax_inf_as_zero_number);
}

// The words of a Signature that are not plain operands. An empty value is left out of the call.
std::map<std::string, std::string> values_of(const Problem& problem, bool is_backward,
                                             const Naming& name) {
  const auto& window = problem.window;
  Strings parts(problem.sources.size());
  for (std::size_t part = 0; part < parts.size(); ++part)
    parts[part] = name(fmt::format("part:{}", part));
  const auto scales = util::join(problem.addend_scales, ", ", float_literal);
  const bool has_depthwise = util::has(problem.post_ops, "dw", &PostOp::algorithm);
  return {{"$engine", "eng"},
          {"$prop", "prop_kind::" + propagation_of(problem, is_backward)},
          {"$alg", algorithm_literal(problem.algorithm)},
          {"$activation", "algorithm::" + problem.recurrence.activation},
          {"$direction", "rnn_direction::" + problem.recurrence.direction},
          {"$strides", dims_literal(window.strides)},
          {"$kernel", dims_literal(window.kernel)},
          {"$dilation", dims_literal(window.dilation)},
          {"$pads", dims_literal(window.pad_before) + ", " + dims_literal(window.pad_after)},
          {"$axis", std::to_string(problem.axis)},
          {"$group", std::to_string(problem.group)},
          {"$alpha", float_literal(problem.alpha)},
          {"$beta", float_literal(problem.beta)},
          {"$epsilon", float_literal(problem.epsilon)},
          {"$scale_type", problem.scale_type.empty() ? ""
                          : is_backward ? fmt::format("dt::{0}, dt::{0}", problem.scale_type)
                                        : "dt::" + problem.scale_type},
          {"$flags", flags_of(problem)},
          {"$scales", "std::vector<float>{" + scales + "}"},
          {"$parts", "std::vector<memory::desc>{" + util::join(parts, ", ") + "}"},
          {"$statistics", name("variance") == name("") ? "" : name("variance")},
          {"data", name(name("src") == name("") ? "dst" : "src")},
          {"convolved", has_depthwise
                            ? "memory::desc(" + descriptor_arguments(problem.destination) + ")"
                            : name("dst")}};
}

}  // namespace

Signature signature_of(const Problem& problem) {
  const auto& primitive = primitive_named(problem.kind);
  auto signature =
      primitive.signature_of != nullptr ? primitive.signature_of(problem) : primitive.signature;
  if (signature.stem.empty()) signature.stem = primitive.library_name;
  return signature;
}

std::string primitive_class(const Problem& problem, bool is_backward) {
  const auto signature = signature_of(problem);
  if (signature.backward.empty()) return signature.stem;
  if (!is_backward) return signature.stem + "_forward";
  if (signature.backward_weights.empty()) return signature.stem + "_backward";
  return signature.stem + (problem.data_gradient ? "_backward_data" : "_backward_weights");
}

std::string constructor_arguments(const Problem& problem, bool is_backward, const Naming& name) {
  const auto signature = signature_of(problem);
  const auto values = values_of(problem, is_backward, name);
  const bool is_of_weights = !signature.backward_weights.empty() && !problem.data_gradient;
  const auto& backward = is_of_weights ? signature.backward_weights : signature.backward;
  Strings arguments{"eng"};
  for (const auto& word :
       util::words((is_backward ? backward : signature.forward) + " " + signature.last))
    arguments.push_back(values.contains(word) ? values.at(word) : name(word));
  std::erase(arguments, "");
  if (is_backward) arguments.emplace_back("forward");
  return util::join(arguments, ", ") + ", attr";
}

std::string attribute_statements(const Problem& problem, const Naming& name) {
  std::string text;
  for (const auto& attribute : all_attributes()) {
    if (attribute.statements != nullptr) text += attribute.statements(problem, name);
  }
  return text;
}

std::string float_literal(float value) { return fmt::format("{:#}f", value); }

std::string descriptor_arguments(const Tensor& tensor) {
  const auto& [dims, type, tag, given] = tensor;
  const auto start = fmt::format("{}, dt::{}, ", dims_literal(dims), type);
  if (!given.empty()) return start + dims_literal(given);
  if (util::is_listed(tag, "any ba acb acdb acdeb") || std::string_view("abcdef").starts_with(tag))
    return start + "tag::" + tag;
  // The C API names more blocked layouts than the C++ API does. Neither names every plain order.
  const auto strides = strides_of(tensor);
  return start + (strides.empty() ? "(tag)dnnl_" + tag : dims_literal(strides));
}

std::string argument_macro(const std::string& operand) {
  const auto parts = util::split(operand, ':');
  const auto& kind = parts.front();
  const auto& last = parts.back();
  if (kind == "condition")
    return fmt::format("DNNL_ARG_ATTR_MULTIPLE_POST_OP({}) | DNNL_ARG_SRC_2", last);
  if (parts.size() == 3) return "DNNL_ARG_ATTR_SCALES | (DNNL_ARG_MULTIPLE_SRC + " + last + ")";
  if (kind == "part") return "DNNL_ARG_MULTIPLE_SRC + " + last;
  if (kind == "binary" || kind == "prelu") {
    return fmt::format("DNNL_ARG_ATTR_MULTIPLE_POST_OP({}) | DNNL_ARG_{}", last,
                       kind == "binary" ? "SRC_1" : "WEIGHTS");
  }
  auto own =
      "DNNL_ARG_" + util::upper(util::replace_all(last, {{"1", "_1"}, {"2", "_2"}, {"3", "_3"}}));
  if (parts.size() == 1) return own;
  return fmt::format("DNNL_ARG_ATTR_{} | {}", kind == "dw" ? "POST_OP_DW" : util::upper(kind), own);
}

}  // namespace upgate::cases
