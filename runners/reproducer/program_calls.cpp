#include "runners/reproducer/program_calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "util/text.hpp"

namespace upgate::runners {
namespace {

// A word with a $ is one of the problem's values, and any other an operand.
struct Signature {
  std::string stem, forward, backward, backward_weights;
};

Signature recurrent_signature(const cases::Problem& problem) {
  const bool is_lstm = problem.algorithm == "vanilla_lstm";
  const bool is_plain = problem.algorithm == "vanilla_rnn";
  const std::string operands = is_lstm ? " src src_iter src_iter_c weights weights_iter "
                                         "weights_peephole weights_projection bias dst dst_iter "
                                         "dst_iter_c"
                                       : " src src_iter weights weights_iter bias dst dst_iter";
  const auto first = (is_plain ? "$prop $activation $direction" : "$prop $direction") + operands;
  const auto* last = is_plain ? " $alpha" : "";
  return {is_plain ? problem.algorithm : util::replace_all(problem.algorithm, "vanilla_", ""),
          first + last, first + util::replace_all(operands, " ", " diff_") + last};
}

Signature signature_of(const cases::Problem& problem) {
  const auto windowed = [](const char* stem) {
    return Signature{stem, "$prop $alg src weights bias convolved $strides $dilation $pads",
                     "$alg diff_src weights diff_dst $strides $dilation $pads",
                     "$alg src diff_weights diff_bias diff_dst $strides $dilation $pads"};
  };
  const auto with = [](const char* stem, const std::string& forward, const std::string& backward,
                       const std::string& last) {
    return Signature{stem, forward + " " + last, backward + " " + last};
  };
  const auto normalising = [&](const char* stem, const std::string& own) {
    return with(stem, "$prop src dst", "$prop diff_src diff_dst src", own + " $epsilon $flags");
  };
  const auto with_data = [&](const char* stem, const std::string& last) {
    return with(stem, "$prop $alg src dst", "$alg diff_src diff_dst data", last);
  };
  const std::map<std::string, Signature> all{
      {"binary", {"binary", "$alg src src1 dst"}},
      {"bnorm", normalising("batch_normalization", "")},
      {"concat", {"concat", "dst $axis $parts"}},
      {"conv", windowed("convolution")},
      {"deconv", windowed("deconvolution")},
      {"eltwise", with_data("eltwise", "$alpha $beta")},
      {"gnorm", normalising("group_normalization", "$group")},
      {"ip",
       {"inner_product", "$prop src weights bias dst", "diff_src weights diff_dst",
        "src diff_weights diff_bias diff_dst"}},
      {"lnorm", normalising("layer_normalization", "$statistics")},
      {"lrn", with_data("lrn", "$group $alpha $beta $epsilon")},
      {"matmul", {"matmul", "src weights bias dst"}},
      {"pool", with("pooling", "$prop $alg src dst", "$alg diff_src diff_dst",
                    "$strides $kernel $dilation $pads")},
      {"prelu", {"prelu", "$prop src weights dst", "src weights diff_src diff_weights diff_dst"}},
      {"reduction", {"reduction", "$alg src dst $alpha $epsilon"}},
      {"reorder", {"reorder", "src $engine dst"}},
      {"resampling", with("resampling", "$prop $alg src dst", "$alg diff_src diff_dst", "")},
      {"rnn", recurrent_signature(problem)},
      {"shuffle", with("shuffle", "$prop src dst", "diff_src diff_dst", "$axis $group")},
      {"softmax", with_data("softmax", "$axis")},
      {"sum", {"sum", "dst $scales $parts"}}};
  return all.at(problem.kind);
}

std::string literal_of(float value) { return fmt::format("{:#}f", value); }

std::string dims_literal(const cases::Dims& dims) {
  return fmt::format("memory::dims{{{}}}", fmt::join(dims, ", "));
}

std::string propagation_of(const cases::Problem& problem, bool is_backward) {
  if (!is_backward) return problem.training ? "forward_training" : "forward_inference";
  const bool has_weights =
      problem.kind == "rnn" || problem.flags.find_first_of("CH") != std::string::npos;
  return problem.weights_gradient && has_weights ? "backward" : "backward_data";
}

std::string flags_of(const cases::Problem& problem) {
  const std::map<char, std::string> names{{'G', "use_global_stats"},   {'C', "use_scale"},
                                          {'H', "use_shift"},          {'R', "fuse_norm_relu"},
                                          {'A', "fuse_norm_add_relu"}, {'M', "rms_norm"}};
  std::vector<std::string> flags;
  for (const char flag : problem.flags) flags.push_back("normalization_flags::" + names.at(flag));
  return flags.empty() ? "normalization_flags::none" : util::join(flags, " | ");
}

// As in the worker, a release without inf_as_zero runs the plain softmax.
std::string algorithm_literal(const std::string& name) {
  if (name != cases::softmax_inf_as_zero) return "algorithm::" + name;
  return fmt::format(
      "(DNNL_VERSION_MAJOR * 100 + DNNL_VERSION_MINOR >= 308 ? static_cast<algorithm>({}) : "
      "algorithm::softmax_accurate)",
      cases::softmax_inf_as_zero_number);
}

std::map<std::string, std::string> values_of(const cases::Problem& problem, bool is_backward,
                                             const Naming& name) {
  const auto& window = problem.window;
  std::vector<std::string> parts(problem.sources.size());
  for (std::size_t part = 0; part < parts.size(); ++part)
    parts[part] = name(fmt::format("part:{}", part));
  std::vector<std::string> scales(problem.addend_scales.size());
  std::ranges::transform(problem.addend_scales, scales.begin(), literal_of);
  const bool has_depthwise =
      std::ranges::count(problem.post_ops, "dw", &cases::PostOp::algorithm) > 0;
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
          {"$alpha", literal_of(problem.alpha)},
          {"$beta", literal_of(problem.beta)},
          {"$epsilon", literal_of(problem.epsilon)},
          {"$flags", flags_of(problem)},
          {"$scales", "std::vector<float>{" + util::join(scales, ", ") + "}"},
          {"$parts", "std::vector<memory::desc>{" + util::join(parts, ", ") + "}"},
          {"$statistics", name("variance") == name("") ? "" : name("variance")},
          {"data", name(name("src") == name("") ? "dst" : "src")},
          {"convolved", has_depthwise
                            ? "memory::desc(" + descriptor_arguments(problem.destination) + ")"
                            : name("dst")}};
}

std::string post_op_call(const cases::Problem& problem, int index, const Naming& name) {
  const auto& [algorithm, alpha, beta, operand, window] = problem.post_ops[index];
  if (algorithm == "sum")
    return fmt::format("sum({}, {})", literal_of(alpha), static_cast<int>(beta));
  if (algorithm == "dw") {
    return fmt::format("dw(dt::{}, dt::{}, dt::{}, {}, {}, {})", problem.weights.type,
                       problem.bias.present() ? "f32" : "undef", operand.type, window.kernel[0],
                       window.strides[0], window.pad_before[0]);
  }
  if (algorithm == "prelu") {
    unsigned mask = 0;
    for (std::size_t axis = 0; axis < operand.dims.size(); ++axis)
      mask |= operand.dims[axis] > 1 ? 1U << axis : 0;
    return fmt::format("prelu({})", mask);
  }
  if (operand.present())
    return fmt::format("binary(algorithm::{}, {})", algorithm,
                       name(fmt::format("binary:{}", index)));
  return fmt::format("eltwise(algorithm::{}, {}, {})", algorithm, literal_of(alpha),
                     literal_of(beta));
}

}  // namespace

std::string primitive_class(const cases::Problem& problem, bool is_backward) {
  const auto signature = signature_of(problem);
  if (signature.backward.empty()) return signature.stem;
  if (!is_backward) return signature.stem + "_forward";
  if (signature.backward_weights.empty()) return signature.stem + "_backward";
  return signature.stem + (problem.data_gradient ? "_backward_data" : "_backward_weights");
}

std::string constructor_arguments(const cases::Problem& problem, bool is_backward,
                                  const Naming& name) {
  const auto signature = signature_of(problem);
  const auto values = values_of(problem, is_backward, name);
  const bool is_of_weights = !signature.backward_weights.empty() && !problem.data_gradient;
  std::vector<std::string> arguments{"eng"};
  for (const auto& word : util::words(!is_backward    ? signature.forward
                                      : is_of_weights ? signature.backward_weights
                                                      : signature.backward))
    arguments.push_back(values.contains(word) ? values.at(word) : name(word));
  std::erase(arguments, "");
  if (is_backward) arguments.emplace_back("forward");
  return util::join(arguments, ", ") + ", attr";
}

std::string attribute_statements(const cases::Problem& problem, const Naming& name) {
  std::string text;
  for (const auto& [kind, all] :
       {std::pair{"scales", &problem.scales}, {"zero_points", &problem.zero_points}}) {
    for (const auto& given : *all)
      text += fmt::format("attr.set_{}_mask({}, {});\n", kind, argument_macro(given.operand),
                          given.mask);
  }
  if (problem.post_ops.empty()) return text;
  text += "post_ops ops;\n";
  for (int index = 0; index < std::ssize(problem.post_ops); ++index)
    text += fmt::format("ops.append_{};\n", post_op_call(problem, index, name));
  return text + "attr.set_post_ops(ops);\n";
}

std::string descriptor_arguments(const cases::Tensor& tensor) {
  const auto& [dims, type, tag, given] = tensor;
  const auto start = fmt::format("{}, dt::{}, ", dims_literal(dims), type);
  if (!given.empty()) return start + dims_literal(given);
  if (tag == "any" || std::ranges::count(util::words("ba acb acdb acdeb"), tag) > 0 ||
      std::string_view("abcdef").starts_with(tag))
    return start + "tag::" + tag;
  // The C API names more layouts, and not every order of dimensions.
  if (tag.find_first_not_of("abcdefghijkl") != std::string::npos) return start + "(tag)dnnl_" + tag;
  cases::Dims strides(dims.size());
  std::int64_t stride = 1;
  for (auto letter = tag.rbegin(); letter != tag.rend(); stride *= dims[*letter++ - 'a'])
    strides.at(*letter - 'a') = stride;
  return start + dims_literal(strides);
}

std::string argument_macro(const std::string& operand) {
  const auto parts = util::split(operand, ':');
  const auto& kind = parts.front();
  const auto& last = parts.back();
  if (kind == "part") return "DNNL_ARG_MULTIPLE_SRC + " + last;
  if (kind == "binary" || kind == "prelu") {
    return fmt::format("DNNL_ARG_ATTR_MULTIPLE_POST_OP({}) | DNNL_ARG_{}", last,
                       kind == "binary" ? "SRC_1" : "WEIGHTS");
  }
  auto own = "DNNL_ARG_" + util::upper(util::replace_all(last, "1", "_1"));
  if (parts.size() == 1) return own;
  return fmt::format("DNNL_ARG_ATTR_{} | {}", kind == "dw" ? "POST_OP_DW" : util::upper(kind), own);
}

}  // namespace upgate::runners
