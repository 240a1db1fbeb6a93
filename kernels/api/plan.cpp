#include "kernels/api/plan.hpp"

#include <algorithm>
#include <map>

#include "kernels/api/era.hpp"
#include "kernels/reference/primitive.hpp"

UPGATE_MAY_LACK(primitive_attr_set_accumulation_mode)
UPGATE_MAY_LACK(primitive_attr_set_fpmath_mode)
UPGATE_MAY_LACK(primitive_attr_set_fpmath_mode_v2)
UPGATE_MAY_LACK(primitive_attr_set_rnn_data_qparams)
UPGATE_MAY_LACK(primitive_attr_set_rnn_weights_qparams)
UPGATE_MAY_LACK(primitive_attr_set_rnn_weights_projection_qparams)

namespace upgate::kernels {
namespace {

// This is a template because a version without the function lacks the type Mode too.
template <class Mode, class... Rest>
dnnl_status_t set_mode(dnnl_status_t (*set)(dnnl_primitive_attr_t, Mode, Rest...),
                       const Attributes& attributes, const std::string& kind,
                       const std::string& name, auto... rest) {
  const int mode = enumerator(kind + "_t", kind + "_" + (name.empty() ? "strict" : name), "mode");
  return set(attributes.get(), static_cast<Mode>(mode), rest...);
}

dnnl_status_t set_mode(Absent set, const auto&... /*arguments*/) { set.refuse(); }

void set_arithmetic(const Attributes& attributes, const cases::Arithmetic& arithmetic) {
  constexpr auto action = "setting the arithmetic";
  const auto& [fpmath, converts_integers, accumulation] = arithmetic;
  if (converts_integers) {
    check(set_mode(::dnnl_primitive_attr_set_fpmath_mode_v2, attributes, "fpmath_mode", fpmath, 1),
          action);
  } else if (!fpmath.empty()) {
    check(set_mode(::dnnl_primitive_attr_set_fpmath_mode, attributes, "fpmath_mode", fpmath),
          action);
  }
  if (!accumulation.empty())
    check(set_mode(::dnnl_primitive_attr_set_accumulation_mode, attributes, "accumulation_mode",
                   accumulation),
          action);
}

// Null if none of the operand's sizes comes at run time.
Layout run_time_layout(Operand operand, const cases::Problem& problem) {
  operand.tensor = cases::at_creation(problem, operand.name, operand.tensor);
  if (!operand.tensor.present()) return nullptr;
#ifdef DNNL_RUNTIME_DIM_VAL
  static_assert(DNNL_RUNTIME_DIM_VAL == cases::run_time_size);
  return era::layout_of(operand, problem);
#else
  throw Missing("this version takes no sizes at run time");
#endif
}

Layout grouped_layout([[maybe_unused]] const cases::Tensor& tensor,
                      [[maybe_unused]] const cases::Problem& problem) {
#ifdef UPGATE_HAS_dnnl_memory_desc_create_with_grouped_encoding
  return make("describing a tensor", dnnl_memory_desc_destroy,
              dnnl_memory_desc_create_with_grouped_encoding, 2, tensor.dims.data(),
              type_named(tensor.type), 0, std::ssize(problem.group_rows), dnnl_s32);
#else
  throw NotBuilt("grouped memory", "ONEDNN_EXPERIMENTAL_GROUPED_MEMORY");
#endif
}

Plan start_plan(const cases::Problem& problem, const Operands& operands) {
  const bool is_direct = era::opener_of(problem.kind) != nullptr;
  if (!is_direct && !era::describers().contains(problem.kind))
    throw Missing("this version has no " + problem.kind + " primitive");
  Plan plan{.problem = problem, .attributes = create_attributes(problem)};
  for (const auto& operand : operands.list) plan.arguments.push_back({operand});
  if (!is_direct) era::adapt(plan);
  for (auto& argument : plan.arguments) {
    // In memory, the groups are the rows of one plain matrix.
    argument.is_grouped = argument.tensor.tag == "grouped";
    if (argument.is_grouped) argument.tensor.tag = "ab";
    argument.described = argument.is_grouped ? grouped_layout(argument.tensor, problem)
                                             : run_time_layout(argument, problem);
    argument.layout = era::layout_of(argument, problem);
  }
  return plan;
}

}  // namespace

Argument* Plan::find(const std::string& name) {
  const auto found = std::ranges::find(arguments, name, &Argument::name);
  return found == arguments.end() ? nullptr : &*found;
}

LayoutData* Plan::operator[](const std::string& name) const {
  const auto found = std::ranges::find(arguments, name, &Argument::name);
  if (found == arguments.end()) return nullptr;
  return (found->described ? found->described : found->layout).get();
}

std::vector<LayoutData*> Plan::parts() const {
  std::vector<LayoutData*> layouts;
  for (const auto& argument : arguments) {
    if (argument.name.starts_with("part:")) layouts.push_back(argument.layout.get());
  }
  return layouts;
}

Pattern Plan::take(const std::string& name) {
  const auto* argument = find(name);
  if (argument == nullptr) return {};
  auto values = argument->pattern;
  if (!values.empty()) values = unrolled(values, cases::product(argument->tensor.dims));
  arguments.erase(arguments.begin() + (argument - arguments.data()));
  return values;
}

void Plan::stack(const std::vector<std::string>& parts, const std::string& name, std::size_t axis,
                 Operand like) {
  auto dims = like.tensor.dims;
  const auto whole = cases::product(dims);
  const auto run = cases::product({dims.begin() + static_cast<int>(axis), dims.end()});
  const auto count = std::ssize(parts);
  like.pattern.resize(like.pattern.empty() ? 0 : whole * count);
  for (std::int64_t part = 0; part < count; ++part) {
    auto values = take(parts[part]);
    values.resize(whole, parts[part] == "scale" ? 1 : 0);
    for (std::int64_t i = 0; i < whole && !like.pattern.empty(); ++i)
      like.pattern[(i / run * count + part) * run + i % run] = values[i];
  }
  dims.insert(dims.begin() + static_cast<int>(axis), count);
  like.name = name;
  like.tensor = plain(dims, like.tensor.type);
  arguments.push_back({like, nullptr, parts, axis});
}

std::int64_t Plan::bytes() const {
  std::size_t total = 0;
  for (const auto& argument : arguments) total += era::size_of(argument.layout);
  return static_cast<std::int64_t>(total);
}

dnnl_prop_kind_t Plan::propagation() const {
  if (!problem.backward()) return problem.training ? dnnl_forward_training : dnnl_forward_inference;
  const bool has_weights =
      (*this)["diff_weights"] != nullptr || problem.flags.find_first_of("CH") != std::string::npos;
  return problem.weights_gradient && has_weights ? dnnl_backward : dnnl_backward_data;
}

unsigned Plan::normalization_flags() const {
  const std::string type = UPGATE_ERA == 0 ? "batch_normalization_flag_t" : "normalization_flags_t";
  const bool stacked = (*this)["scale_shift"] != nullptr;
  const std::map<char, const char*> names{
      {'G', "use_global_stats"},
      {'C', stacked ? "use_scaleshift" : "use_scale"},
      {'H', stacked ? "use_scaleshift" : "use_shift"},
      {'R', UPGATE_ERA == 0 ? "fuse_bn_relu" : "fuse_norm_relu"},
      {'A', "fuse_norm_add_relu"},
      {'M', "rms_norm"}};
  unsigned flags = 0;
  for (const char flag : problem.flags) flags |= enumerator(type, names.at(flag), "flag");
  return flags;
}

unsigned Plan::rnn_flags() const {
  if (!problem.recurrence.overwrites || !problem.backward()) return 0;
  return enumerator("rnn_flags_t", "rnn_flags_diff_weights_overwrite", "flag");
}

dnnl_rnn_direction_t Plan::direction() const {
  return static_cast<dnnl_rnn_direction_t>(
      enumerator("rnn_direction_t", problem.recurrence.direction, "direction"));
}

Attributes create_attributes(const cases::Problem& problem) {
  auto attributes =
      make("creating attributes", dnnl_primitive_attr_destroy, dnnl_primitive_attr_create);
  set_arithmetic(attributes, problem.arithmetic);
  const auto scales_of = primitive_of(problem).rnn_scales;
  if (scales_of == nullptr || problem.scales.empty()) return attributes;
  constexpr auto action = "setting an RNN's scales";
  const auto [data_scale, data_shift, weights, projection] = scales_of(problem);
  check(::dnnl_primitive_attr_set_rnn_data_qparams(attributes.get(), data_scale, data_shift),
        action);
  check(::dnnl_primitive_attr_set_rnn_weights_qparams(attributes.get(),
                                                      static_cast<int>(weights.size()),
                                                      problem.scales[0].mask, weights.data()),
        action);
  if (!problem.recurrence.projection) return attributes;
  check(
      ::dnnl_primitive_attr_set_rnn_weights_projection_qparams(attributes.get(), 1, 0, &projection),
      action);
  return attributes;
}

Plan start_forward(const cases::Problem& problem) {
  const auto forward = forward_of(problem);
  auto plan = start_plan(forward, forward_operands(forward));
  const auto post_ops = make("creating post-ops", dnnl_post_ops_destroy, dnnl_post_ops_create);
  for (int index = 0; const auto& post_op : plan.problem.post_ops) {
    check(era::append(post_ops.get(), plan, index++), "adding a post-op");
    if (post_op.algorithm == "dw")
      plan.inner =
          era::layout_of({.name = "dst", .tensor = plan.problem.destination}, plan.problem);
  }
  check(dnnl_primitive_attr_set_post_ops(plan.attributes.get(), post_ops.get()),
        "setting post-ops");
  return plan;
}

Plan start_backward(const cases::Problem& problem, const Plan& forward) {
  auto plan = start_plan(problem, backward_operands(problem));
  plan.hint = forward.description;
  if (primitive_of(problem).chooses_backward_layouts) return plan;
  for (auto& argument : plan.arguments) {
    if (!argument.tensor.is_any()) continue;
    const auto name = argument.name.substr(argument.name.starts_with("diff_") ? 5 : 0);
    argument.layout = std::ranges::find(forward.arguments, name, &Argument::name)->layout;
  }
  return plan;
}

void finish(Plan& plan, bool own_scratchpad) {
  if (own_scratchpad) era::want_scratchpad(plan.attributes);
  plan.description = era::describers().at(plan.problem.kind)(plan);
  const char* chosen = "";
  check(dnnl_primitive_desc_query(plan.description.get(), dnnl_query_impl_info_str, 0,
                                  static_cast<void*>(&chosen)),
        "asking for the implementation");
  plan.implementation = chosen;
  for (auto& argument : plan.arguments) {
    if (era::size_of(argument.layout) > 0) continue;
    argument.layout = era::chosen_layout(plan.description, argument.name);
    if (!argument.layout) throw Missing("this version does not choose a layout for 'any' here");
#if UPGATE_ERA < 3
    if (argument.layout->data_type != type_named(argument.tensor.type))
      throw Missing("this version chooses another type along with the layout");
#endif
  }
  for (const std::string name : {"workspace", "scratchpad"}) {
    const bool written = name == "scratchpad" || !plan.problem.backward();
    if (auto layout = era::chosen_layout(plan.description, name))
      plan.arguments.push_back(
          {{.name = name, .role = Role::constant, .written = written}, layout});
  }
}

}  // namespace upgate::kernels
