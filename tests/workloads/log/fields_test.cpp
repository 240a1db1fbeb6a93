// Every field of an execution line is replayed, or noted, or the reason for a skip.
#include <fmt/format.h>

#include <algorithm>

#include "tests/support/logs.hpp"
#include "util/text.hpp"
#include "workloads/log/reader.hpp"

namespace upgate::test::log_fields {
namespace {

using Texts = std::vector<std::string>;

// From the primitive to the problem. "src:f32:ab" stands for "src:f32::blocked:ab::f0".
// NOLINTBEGIN(bugprone-suspicious-missing-comma): the lines are long
const Texts executions{
    "batch_normalization,backward,data:f32:abc diff:f32:abc,,flags:GC,mb2ic3iw4",
    "binary,undef,src:f32:ab src:f32:ab dst:f32:ab,attr-scales:src0:0:f32,alg:binary_add,2x3:2x3",
    "concat,undef,src:f32:ab src:f32:ab dst:f32:ab,,axis:0,2x3:4x3",
    "convolution,forward_inference,src:u8:abc wei:s8:abcd bia:f32:a dst:u8:abc,"
    "attr-scales:wei:3:f32 attr-zero-points:src0:0:s32 "
    "attr-post-ops:sum:2:1+eltwise_clip:1:6+binary_add:f32:7:abc+prelu:2,"
    "alg:convolution_direct,g2mb2_ic4oc6_iw9ow7kw3sw1dw0pw0",
    "deconvolution,backward_weights,src:f32:abc wei:f32:abc bia:f32:a dst:f32:abc,,"
    "alg:deconvolution_direct,mb2_ic4oc6_iw7ow9kw3sw1dw0pw0",
    "eltwise,backward_data,data:f32:ab diff:f32:ab,,alg:eltwise_clip alpha:1 beta:6,2x3",
    "group_normalization,backward,src:f32:abc dst:f32:abc diff_src:f32:abc,,flags:C,g2mb2ic4iw5",
    "inner_product,forward_training,src:f32:abc wei:f32:abc bia:f32:a dst:f32:ab,,,mb2ic3iw4oc5",
    "layer_normalization,backward,src:f32:abc dst:f32:abc stats:f32:ab scale:f32:a shift:f32:a "
    "diff_src:f32:abc diff_scale:f32:a diff_shift:f32:a,,flags:CH,2x3x4",
    "lrn,backward_data,data:f32:abc diff:f32:abc,,alg:lrn_across_channels,mb2ic3iw4ls5beta0.75",
    "matmul,undef,src:u8:abc wei:s8:abc bia:f32:abc_mask7 dst:f32:abc,attr-scales:wei:4:f32,,"
    "2x3x4:2x4x5",
    "pooling,forward_inference,src:f32:abc dst:f32:abc,,alg:pooling_max,mb2ic3_iw8ow4kw2sw2dw0pw0",
    "prelu,backward,data:f32:abc wei:f32:abc diff:f32:abc diff_wei:f32:abc,,,2x3x4:2x3x4",
    "reduction,undef,src:f32:abc dst:f32:abc,,alg:reduction_norm_lp_sum p:2 eps:1,2x3x4:2x3x1",
    "reorder,undef,src:f32:ab dst:s8:ab,attr-scales:dst:2:f32,,2x3",
    "resampling,forward_training,src:f32:abc dst:f32:abc,,alg:resampling_linear,mb2ic3_iw4ow8",
    "rnn,backward,src_layer:f32:abc src_iter:f32:abcd wei_layer:f32:any wei_iter:f32:any "
    "bias:f32:abcd dst_layer:f32:abc dst_iter:f32:abcd diff_src_layer:f32:abc "
    "diff_wei_layer:f32:any diff_bias:f32:abcd diff_dst_iter:f32:abcd,,alg:vanilla_rnn "
    "direction:unidirectional_left2right activation:eltwise_tanh flags:,l2t3mb2sic4slc4dhc4dic4",
    "shuffle,forward_training,data:f32:ab,,axis:1 group:2,4x6",
    "softmax,backward_data,src:f32:abc dst:f32:abc diff_dst:f32:abc,,alg:softmax_accurate axis:1,"
    "2x3x4",
    "sum,undef,src:f32:ab src:f32:ab dst:f32:ab,,,2x3"};
// NOLINTEND(bugprone-suspicious-missing-comma)

enum Column { engine, primitive, kernel, propagation, memories, attributes, auxiliary, problem };

Texts columns_of(const std::string& execution) {
  auto columns = util::split(execution, ',');
  columns.insert(columns.begin(), "cpu");
  columns.insert(columns.begin() + kernel, "jit");
  auto tensors = util::words(columns[memories]);
  for (auto& tensor : tensors) {
    const auto parts = util::split(tensor, ':');
    const auto mask = std::min(parts[2].find('_'), parts[2].size());
    const bool is_any = parts[2] == "any";
    tensor = fmt::format("{}:{}:{}:blocked:{}::f0{}", parts[0], parts[1], is_any ? "a" : "",
                         is_any ? "abcde" : parts[2].substr(0, mask), parts[2].substr(mask));
  }
  columns[memories] = util::join(tensors, " ");
  return columns;
}

Texts outcome_of(const Texts& columns) {
  workloads::LogReader reader;
  reader.read("onednn_verbose,v1,primitive,exec," + util::join(columns, ",") + ",1");
  const auto workload = std::move(reader).finish();
  auto outcome = contents(workload);
  outcome.insert(outcome.end(), workload.facts.notes.begin(), workload.facts.notes.end());
  for (const auto& layer : workload.layers) outcome.push_back(layer.implementation);
  return outcome;
}

// Padding follows from the tag, and "a" only says who chose the layout, so neither is a change.
Texts changed_tensors(const std::string& tensor) {
  enum Part { name, type, properties, kind, tag, strides, flags };
  const auto parts = util::split(tensor, ':');
  const auto& order = parts[tag];
  std::vector<std::pair<Part, std::string>> changes{
      {type, parts[type] == "f32" ? "bf16" : "f32"},
      {properties, "0"},
      {properties, "o"},
      {kind, "wino"},
      {tag, "A" + order.substr(1) + "8a"},
      {strides, util::join(Texts(order.size(), "1000"), "x")},
      {flags, "f1" + parts[flags].substr(2)}};
  if (order.size() > 1) changes.emplace_back(tag, std::string(order.rbegin(), order.rend()));
  if (parts[flags] != "f0") changes.emplace_back(flags, "f0_mask4");
  Texts changed;
  for (const auto& [part, value] : changes) {
    auto other = parts;
    other[properties].clear();
    other[part] = value;
    changed.push_back(util::join(other, ":"));
  }
  return changed;
}

// Each number in turn is raised, and each word of a list's entries gets another ending.
Texts changed_values(const std::string& text) {
  Texts changed;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto other = text;
    if (text[at] >= '0' && text[at] < '9') {
      ++other[at];
    } else if (at + 1 == text.size() || util::contains(":+ ", text.substr(at + 1, 1))) {
      other.insert(at + 1, "q");
    }
    if (other != text) changed.push_back(other);
  }
  return changed;
}

std::vector<std::pair<Column, std::string>> changes_of(const Texts& columns) {
  std::vector<std::pair<Column, std::string>> changes{
      {engine, "gpu"}, {primitive, "other"}, {kernel, "ref"}, {auxiliary, "new:1"}};
  for (const auto* kind : {"forward_training", "forward_inference", "backward_data", "undef"}) {
    if (kind != columns[propagation]) changes.emplace_back(propagation, kind);
  }
  const auto tensors = util::words(columns[memories]);
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    for (auto other = tensors; const auto& tensor : changed_tensors(tensors[index])) {
      other[index] = tensor;
      changes.emplace_back(memories, util::join(other, " "));
    }
  }
  for (const auto column : {attributes, auxiliary, problem}) {
    for (const auto& text : changed_values(columns[column])) changes.emplace_back(column, text);
  }
  for (const auto& attribute : util::words(
           "attr-scratchpad:user attr-fpmath:bf16 attr-acc-mode:relaxed attr-deterministic:1 "
           "attr-rounding-mode:dst:stochastic attr-dropout attr-scales:dst:0:f32:host_scalar "
           "attr-zero-points:dst:0:s32 attr-post-ops:eltwise_abs rnn_data_qparams:2:3;"))
    changes.emplace_back(attributes, columns[attributes] + " " + attribute);
  return changes;
}

TEST(LogFields, AChangeOfAnyOneChangesTheCaseOrTheNotesOrSkipsIt) {
  for (const auto& execution : executions) {
    const auto columns = columns_of(execution);
    const auto usual = outcome_of(columns);
    EXPECT_THAT(usual.at(0), StartsWith("1 --")) << execution;
    for (const auto& [column, text] : changes_of(columns)) {
      auto other = columns;
      other[column] = text;
      EXPECT_NE(outcome_of(other), usual) << columns[primitive] << ": " << text;
    }
  }
}

TEST(LogFields, ALineThatIsReplayedAsItIsHasNoNotes) {
  for (const auto& execution : executions) {
    auto columns = columns_of(execution);
    columns[attributes].clear();
    EXPECT_THAT(outcome_of(columns), ElementsAre(StartsWith("1 --"), "jit"));
  }
}

}  // namespace
}  // namespace upgate::test::log_fields
