#include "workloads/log/attributes.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <map>

#include "cases/case.hpp"
#include "util/text.hpp"
#include "workloads/tally.hpp"

namespace upgate::workloads::log {
namespace {

using Parts = std::vector<std::string>;

// "+" joins entries, and before 2.3 ";" or "_" did.
std::vector<Parts> entries_of(std::string text) {
  std::erase(text, '\'');
  for (const auto& [old, joined] : {std::pair{"e+0", "e0"},
                                    {"e+1", "e1"},
                                    {"e+2", "e2"},
                                    {"e+3", "e3"},
                                    {";", "+"},
                                    {"_src", "+src"},
                                    {"_wei:", "+wei:"},
                                    {"_dst:", "+dst:"}})
    text = util::replace_all(text, old, joined);
  std::vector<Parts> entries;
  for (const auto& entry : util::split(text, '+')) {
    if (!entry.empty()) entries.push_back(util::split(entry, ':'));
  }
  return entries;
}

std::string part(const Parts& parts, std::size_t index, const std::string& usual = "") {
  return index < parts.size() ? parts[index] : usual;
}

class Attributes {
 public:
  Attributes(const std::string& driver, AttributeDetails& details, Notes& notes)
      : driver_(driver), details_(details), notes_(notes) {}

  void read(const std::string& name, const std::string& value) {
    const auto entries = entries_of(value);
    if (name == "oscale" && entries.size() == 1) {
      auto entry = entries[0];
      entry.insert(entry.begin(), cases::has_weights(driver_) ? "wei" : "src");
      add_quantisation(scales_, entry, "0.25");
      // Its mask is of the destination, where bit 1 stands for the channels.
      if (cases::has_weights(driver_) && details_.scales.back().mask == 2)
        details_.scales.pop_back();
    } else if (name == "scales") {
      for (const auto& entry : entries) add_quantisation(scales_, entry, "0.25");
    } else if (name == "zero-points") {
      for (const auto& entry : entries) add_quantisation(zero_points_, entry, "1");
    } else if (name == "post-ops") {
      for (const auto& entry : entries) add_post_op(entry, &entry == &entries.back());
    } else if (name == "deterministic") {
      notes_.emplace_back("the deterministic attribute is left out");
    } else if (name == "scratchpad" || name == "scratchpad-mode") {
      notes_.emplace_back(
          "calls are timed with the library's scratchpad, where they had their own");
    } else if (name == "rnn-data-qparams") {
      notes_.emplace_back("an RNN's data has a stand-in scale and shift");
    } else if (name == "fpmath" || name == "fpmath-mode") {
      if (!util::is_word(value, ":")) refuse_as_damaged();
      notes_.emplace_back("the fpmath mode is left out where it has no effect");
      fpmath_ = value;
    } else {
      if (!util::is_word(name, "-")) refuse_as_damaged();
      throw Unreplayable("upgate does not run the attribute " + name);
    }
  }

  [[nodiscard]] std::string options() const {
    return fmt::format("--attr-scales={} --attr-zero-points={} --attr-post-ops={} --attr-fpmath={}",
                       util::join(scales_, "+"), util::join(zero_points_, "+"),
                       util::join(post_ops_, "+"), fpmath_);
  }

 private:
  // ARGUMENT:MASK, then a value before 3.0, and later a type and groups.
  void add_quantisation(Parts& list, const Parts& entry, const std::string& stand_in) {
    auto argument = entry[0] == "src0" ? "src" : entry[0];
    // Before 2.3, a binary's second scale has the first one's name.
    if (driver_ == "binary" && argument == "src" && !list.empty()) argument = "src1";
    const auto mask = part(entry, 1);
    auto value = part(entry, 2);
    const auto number = util::parse_number<float>(value);
    // Before 2.4 a scale that comes at run time is a NaN. Later, six decimals make a tiny one 0.
    const bool has_value = number && !std::isnan(*number) && (*number != 0 || &list != &scales_);
    if (entry.size() > 3 && entry[3] != "host_scalar")
      throw Unreplayable("upgate runs no scales or zero points in groups");
    if (entry.size() > 3)
      notes_.emplace_back("scales and zero points that were host scalars are passed in memory");
    if (!number && !value.empty() && value != "*" && value != (&list == &scales_ ? "f32" : "s32"))
      throw Unreplayable("upgate runs scales in f32 and zero points in s32 only");
    (&list == &scales_ ? details_.scales : details_.zero_points)
        .push_back(
            {argument == "wei" ? "weights" : argument, util::parse_number<int>(mask).value_or(0)});
    if (mask == "0" || mask == "common") {
      if (!has_value)
        notes_.emplace_back("scales and zero points have stand-in values, since the log has none");
      if (!has_value) value = argument == "dst" && &list == &scales_ ? "2" : stand_in;
      list.push_back(argument + ":common:" + value);
      return;
    }
    static const std::map<std::string, std::string> policies{
        {"1", "per_dim_0"}, {"2", "per_dim_1"}, {"3", "per_dim_01"}};
    // A matmul's channels are one axis, and never its first.
    const auto axes = util::parse_number<unsigned>(mask).value_or(0);
    const bool by_channel =
        driver_ == "matmul" ? axes > 1 && std::has_single_bit(axes) : argument == "wei";
    if (!by_channel && !policies.contains(mask))
      throw Unreplayable("upgate runs no scales or zero points with such a mask");
    list.push_back(argument + ":" + (by_channel ? "per_oc" : policies.at(mask)));
  }

  void add_post_op(Parts entry, bool is_last) {
    const auto name = entry[0];
    if (name.starts_with("eltwise_")) return add_eltwise(entry, is_last);
    if (name == "sum" && entry.size() > 2 && !util::parse_number<int>(entry.back())) {
      notes_.emplace_back("a fused sum reads the destination in the destination's own type");
      entry.pop_back();
    }
    if (name.starts_with("dw_")) entry.insert(entry.erase(entry.begin()), {"dw", name.substr(3)});
    if (entry[0] == "dw" && entry.size() > 3) {
      notes_.emplace_back("a fused depthwise layer runs without its scales");
      entry.resize(3);
    }
    if (name.starts_with("binary_")) {
      details_.operands.push_back(
          {.name = "operand", .tag = part(entry, 3), .strides = part(entry, 4)});
      if (entry.size() == 5) entry.pop_back();
    }
    if (name == "prelu" && part(entry, 1) == "0") entry.pop_back();
    if (part(entry, 3) == "any") entry.pop_back();
    if (name.starts_with("binary_") && entry.size() == 3 && entry[2] == "0") entry.pop_back();
    post_ops_.push_back(util::join(entry, ":"));
  }

  // Before 3.0 it has a scale, with which frameworks quantised the destination.
  void add_eltwise(const Parts& entry, bool is_last) {
    const auto [name, alpha, beta] = curve_of({entry[0], part(entry, 1, "0"), part(entry, 2, "0")});
    post_ops_.push_back(fmt::format("{}:{}:{}", name, alpha, beta));
    const auto scale = util::parse_number<float>(part(entry, 3, "1")).value_or(0);
    if (scale == 1) return;
    if (is_last && scale > 0 && cases::has_weights(driver_)) {
      scales_.push_back(fmt::format("dst:common:{:f}", 1 / scale));
    } else {
      post_ops_.push_back("linear:" + entry[3]);
    }
  }

  const std::string& driver_;
  AttributeDetails& details_;
  Notes& notes_;
  std::string fpmath_;
  Parts scales_, zero_points_, post_ops_;
};

}  // namespace

cases::Curve curve_of(cases::Curve logged) {
  // A log has six digits.
  if (logged.alpha == "0.166667") logged.alpha = "0.16666667";
  return cases::modern_curve(std::move(logged));
}

std::string attribute_options(const Record& record, const std::string& driver,
                              AttributeDetails& details, Notes& notes) {
  Attributes attributes(driver, details, notes);
  for (auto item :
       cut_before(record.attributes,
                  "attr- oscale: scales: zero_points: post_ops: rnn_data scratchpad_mode:", "-")) {
    if (item.starts_with("attr-")) item.erase(0, 5);
    const auto colon = item.find(':');
    attributes.read(util::replace_all(item.substr(0, colon), "_", "-"),
                    colon == std::string::npos ? "" : item.substr(colon + 1));
  }
  auto options = util::words(attributes.options());
  std::erase_if(options, [](const std::string& option) { return option.ends_with('='); });
  return util::join(options, " ");
}

}  // namespace upgate::workloads::log
