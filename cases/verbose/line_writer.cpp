#include "cases/verbose/line_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/attributes.hpp"
#include "util/text.hpp"

namespace upgate::cases::verbose {
namespace {

const Primitive& logged_primitive(const Record& record) {
  const auto name = util::replace_all(record.primitive, "_v2", "");
  for (const auto& each : all_primitives()) {
    if (each.from_log != nullptr && !name.empty() &&
        (name == each.library_name || name == each.other_log_name))
      return each;
  }
  throw Unreplayable("upgate does not run the primitive " + record.primitive);
}

const Attribute& logged_attribute(std::string_view name) {
  if (!util::is_word(name, "-")) refuse_as_damaged();
  for (const auto& each : all_attributes()) {
    const bool is_read = each.from_log != nullptr || !each.log_note.empty();
    if (is_read && (name == each.name || name == each.other_log_name)) return each;
  }
  refuse_attribute(std::string(name));
}

void compare_layout(LineWriter& line, const Memory& memory, const Tensor& tensor) {
  if (!memory.strides.empty()) {
    if (has_no_gaps(memory, tensor.dims)) {
      line.note(unit_strides);
    } else if (memory.is_gradient || util::is_listed(memory.name, "bia stats scale shift")) {
      line.note(memory, "is dense, where the log has strides");
    } else {
      throw Unreplayable("upgate runs no strided tensors in --{}", line.primitive.name);
    }
  }
  if (tensor.tag != "any" && !same_layout(memory.tag, tensor.tag, tensor.dims))
    line.note(memory, "runs in another layout than the log has");
}

void compare_tensor(LineWriter& line, const Memory& memory, const Tensor& tensor) {
  // Where gradients are in f32, the log still has the forward type for some of them.
  const bool is_widened =
      memory.is_gradient && line.primitive.has_f32_gradients && memory.type != tensor.type;
  const auto type = is_widened ? "f32" : tensor.type;
  if (!util::is_word(memory.type, "_")) refuse_as_damaged();
  if (memory.type != type)
    line.note(memory, fmt::format("runs in {}, where the log has {}", type, memory.type));
  if (memory.has_offset) line.note(memory, "runs without its offset");
  if (!memory.is_any && tensor.strides.empty()) compare_layout(line, memory, tensor);
  // Weights that are packed anew already have a note.
  const bool is_repacked = tensor.tag == "any" && memory.name.starts_with("wei");
  if (memory.has_extra && !is_repacked)
    line.note(memory, "runs without the compensation that it held");
}

// Notes how the tensors of the replay differ from the logged ones. Throws Unreplayable if the
// replay would lack the gaps of a strided tensor.
void note_differences(LineWriter& line, const Problem& problem) {
  // All sources are named "src" in a log, so they are matched by their order instead.
  NamedTensors tensors{{"data", problem.sources[0]}, {"dst", problem.destination}};
  if (problem.weights.present()) tensors["wei"] = problem.weights;
  if (problem.bias.present()) tensors["bia"] = problem.bias;
  if (line.primitive.name_tensors != nullptr) line.primitive.name_tensors(problem, tensors);
  for (const auto* memories : {&line.record.memories, &line.record.gradients}) {
    for (std::size_t source = 0; const auto& memory : *memories) {
      if (memory.name == "ws") continue;  // the library describes the workspace
      if (memory.name == "src" && source < problem.sources.size()) {
        compare_tensor(line, memory, problem.sources[source++]);
      } else if (const auto found = tensors.find(memory.name); found != tensors.end()) {
        compare_tensor(line, memory, found->second);
      } else {
        line.note(memory, "is left out");
      }
    }
  }
}

}  // namespace

void refuse_attribute(const std::string& name) {
  throw Unreplayable("upgate does not run the attribute " + name);
}

LineWriter::LineWriter(Record logged)
    : record(std::move(logged)), primitive(logged_primitive(record)) {
  for (const auto& item : cut_before(
           record.auxiliary, "alpha: beta: axis: group direction: activation: flags: eps:")) {
    const auto colon = std::min(item.find(':'), item.size() - 1);
    auxiliary_[item.substr(0, colon)] = item.substr(colon + 1);
  }
  unread_ = auxiliary_;
}

Case LineWriter::write() {
  if (!record.has_attributes) note("logs from before 1.1 name no post-ops or scales");
  if (record.is_first_era) note("0.x logs name few data types, so most are inferred");
  if (util::contains(record.problem, "*"))
    throw Unreplayable("its sizes are given at run time, and not logged");
  const auto descriptor = primitive.from_log(*this);
  note_unread();
  add_attributes();
  auto written = parse_case(fmt::format("--{}{} {}", primitive.name, options_, descriptor));
  // The tensors of 0.x are inferred, so there is nothing to compare them with.
  if (!record.is_first_era) note_differences(*this, written.problem);
  for (const auto& check : checks) check(written.problem);
  return written;
}

void LineWriter::add(std::string_view option, const std::string& value) {
  if (!util::is_word(value, "_:.+-")) refuse_as_damaged();
  options_ += fmt::format(" --{}={}", option, value);
}

void LineWriter::add_direction(const char* option) {
  static const std::map<std::string, std::string> directions{{"forward_training", "FWD_D"},
                                                             {"forward_inference", "FWD_I"},
                                                             {"backward_data", "BWD_D"},
                                                             {"backward_weights", "BWD_W"},
                                                             {"backward", "BWD_DW"}};
  if (!directions.contains(record.propagation)) refuse_as_damaged();
  has_direction_ = true;
  add(option, directions.at(record.propagation));
}

void LineWriter::add_strides(const Strings& names) {
  const auto parts =
      util::map(names, [&](auto& name) { return memory(name).is_any ? "" : memory(name).strides; });
  if (!util::join(parts, "").empty()) add("strides", util::join(parts, ":"));
}

void LineWriter::add_sides(const std::string& source_tag, const std::string& destination_tag) {
  add("sdt", memory("src").type);
  add("ddt", memory("dst").type);
  add("stag", source_tag);
  add("dtag", destination_tag);
}

std::string LineWriter::auxiliary(const std::string& key, const std::string& usual) {
  unread_.erase(key);
  return auxiliary_.contains(key) ? auxiliary_.at(key) : usual;
}

void LineWriter::note(const Memory& memory, const std::string& difference) {
  note(fmt::format("in --{}, {}{} {}", primitive.name, memory.is_gradient ? "diff_" : "",
                   memory.name, difference));
}

void LineWriter::add_attributes() {
  // Older logs have no "attr-" in front of these names.
  constexpr auto starts = "attr- oscale: scales: zero_points: post_ops: rnn_data scratchpad_mode:";
  for (auto item : cut_before(record.attributes, starts, "-")) {
    if (item.starts_with("attr-")) item.erase(0, 5);
    const auto colon = item.find(':');
    const auto& attribute = logged_attribute(util::replace_all(item.substr(0, colon), "_", "-"));
    if (!attribute.log_note.empty()) note(attribute.log_note);
    if (attribute.from_log != nullptr)
      attribute.from_log(*this, colon == std::string::npos ? "" : item.substr(colon + 1));
  }
  for (const auto& attribute : all_attributes()) {
    const auto value = util::join(attributes[std::string(attribute.name)], "+");
    if (!value.empty()) options_ += fmt::format(" --attr-{}={}", attribute.name, value);
  }
}

void LineWriter::note_unread() {
  if (!has_direction_ && record.propagation != "undef")
    note(fmt::format("the propagation kind of --{} is left out", primitive.name));
  for (const auto& [key, value] : unread_) {
    if (key != "num" && !value.empty() && value != "undef") {
      if (!util::is_word(key, "_-")) refuse_as_damaged();
      note(fmt::format("the field '{}' of --{} is left out", key, primitive.name));
    }
  }
}

}  // namespace upgate::cases::verbose
