#include "core/workload.hpp"

#include "util/text.hpp"

namespace upgate::core {

SkipKind skip_kind_of_operator(std::string_view op) {
  constexpr auto movers =
      "Reshape Squeeze Unsqueeze Flatten Identity Dropout Shape Size Gather GatherElements "
      "GatherND ScatterElements ScatterND Slice Split Expand Tile Pad Trilu OneHot Range "
      "ConstantOfShape DepthToSpace SpaceToDepth Where Equal Less LessOrEqual Greater "
      "GreaterOrEqual Not And Or IsNaN NonZero ArgMax ArgMin TopK";
  return util::is_listed(op, movers) ? SkipKind::data_movement : SkipKind::cpu_work;
}

// These are the words of format 1. They must stay, even if the readers come to use others.
SkipKind skip_kind_of_stored(const std::string& reason) {
  if (!reason.ends_with(" has no oneDNN primitive"))
    return util::contains(reason, " on a GPU") ? SkipKind::on_gpu : SkipKind::cpu_work;
  const auto words = util::words(reason);
  const bool is_of_another_type = words[1] == "of";
  return is_of_another_type ? SkipKind::data_movement : skip_kind_of_operator(words[0]);
}

std::vector<Use> uses_of(const Workload& workload) {
  std::vector<Use> uses(workload.cases.size());
  for (const auto& layer : workload.layers) {
    auto& use = uses.at(layer.case_index);
    if (use.calls == 0) {
      use = {.case_id = workload.cases[layer.case_index].id,
             .layer = layer.name,
             .implementation = layer.implementation};
    }
    if (workload.has_networks) use.networks.push_back(layer.name);
    use.calls += layer.calls;
    use.logged += layer.logged;
  }
  return uses;
}

double multiply_adds(const Workload& workload) {
  double total = 0;
  for (const auto& layer : workload.layers) {
    total += static_cast<double>(layer.calls) *
             multiply_adds(workload.cases.at(layer.case_index).problem);
  }
  return total;
}

Coverage coverage_of(const std::vector<Use>& uses, const std::vector<Skipped>& skipped) {
  Coverage whole;
  const auto add = [&](const auto& parts) {
    for (const auto& part : parts) {
      whole.calls += part.calls;
      whole.logged += part.logged;
    }
    return whole;
  };
  const auto replayed = add(uses);
  add(skipped);
  if (whole.calls > 0)
    whole.of_calls = static_cast<double>(replayed.calls) / static_cast<double>(whole.calls);
  if (whole.logged.count() > 0) whole.of_time = replayed.logged / whole.logged;
  return whole;
}

}  // namespace upgate::core
