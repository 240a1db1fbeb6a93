#include "cases/spellings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/attributes.hpp"
#include "cases/case.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

struct LackingOption {
  std::string_view defaults;  // each part of the value must be one of these
  std::string_view cause;
};

void drop_defaults(CaseOptions& options) {
  constexpr LackingOption run_time{"0 false", "upgate runs no sizes that are given at run time"};
  static const std::map<std::string, LackingOption> lacking{
      {"attr-acc-mode", {"strict", "upgate runs only the strict accumulation mode"}},
      {"attr-deterministic", {"false 0", "upgate does not run the attribute deterministic"}},
      {"attr-dropout", {"0", "upgate does not run the attribute dropout"}},
      {"attr-rounding-mode",
       {"dst diff_src diff_weights environment", "upgate runs only the default rounding mode"}},
      {"batch", {"", "it names a file of cases. Give that file as a workload"}},
      {"cross-engine", {"none", "upgate runs nothing on a GPU"}},
      {"encoding", {"undef", "upgate runs no sparse tensors"}},
      {"engine",
       {"cpu 0", "upgate runs nothing on a GPU. Leave it out to run the case on the CPU"}},
      {"irmode", {"nearest", "upgate runs only the default rounding mode"}},
      {"oflag", {"none 0", "upgate's reorders compute no compensation"}},
      {"runtime-dim-mask", run_time},
      {"runtime_dim_mask", run_time},
      {"runtime_dims_masks", run_time},
      {"runtime_k", run_time},
      {"runtime_m", run_time},
      {"runtime_mb", run_time},
      {"runtime_n", run_time},
      {"scaling-proj", {"none common", "upgate gives a projection one scale"}},
      {"ss_dt", {"f32", "upgate runs a normalisation's scale and shift in f32 only"}},
      {"stat_tag", {"any undef abx", "upgate keeps a normalisation's statistics in plain order"}},
      {"trivial-strides", {"true 1", "upgate runs no strided tensors in --rnn"}}};
  for (const auto& [name, value] : options) {
    const auto found = lacking.find(name);
    if (found == lacking.end()) continue;
    for (const auto& part : util::split(util::replace_all(util::lower(value), "+", ":"), ':')) {
      if (!part.empty() && !util::is_listed(part, found->second.defaults))
        throw util::InputError(fmt::format("it sets --{}, but {}", name, found->second.cause));
    }
  }
  std::erase_if(options, [](auto& option) { return lacking.contains(option.first); });
}

// "u8s8f32" → "u8:s8:f32". A suffix such as "_wino" only chose benchdnn's data and tolerance.
std::string types_of_configuration(const std::string& name) {
  std::string types;
  for (const char c : util::lower(name.substr(0, name.find('_')))) {
    if (!types.empty() && util::is_digit(types.back()) && !util::is_digit(c)) types += ':';
    types += c;
  }
  return types;
}

class Respelling {
 public:
  Respelling(const std::string& driver, CaseOptions& options)
      : driver_(driver), options_(options) {}

  void run() {
    split_attributes();
    drop_defaults(options_);
    rename_options();
    rewrite("attr-scales", &Respelling::scale);
    rewrite("attr-zero-points", &Respelling::zero_point);
    move_output_scale();
    rewrite("attr-post-ops", &Respelling::post_op);
    if (driver_ == "eltwise") rename_curve();
  }

 private:
  using Parts = std::vector<std::string>;

  // Empty if it is not set.
  std::string extract(const std::string& name) {
    const auto node = options_.extract(name);
    return node ? node.mapped() : "";
  }

  void set(const std::string& name, const std::string& value, const std::string& old_name) {
    if (value.empty()) return;
    if (!options_[name].empty())
      throw util::InputError(
          fmt::format("--{} is the older form of --{}. Give one", old_name, name));
    options_[name] = value;
  }

  // Before 1.6 there is one --attr=oscale=common:2;post_ops=sum;relu.
  void split_attributes() {
    CaseOptions named;
    std::string name;
    for (const auto& piece : util::split(extract("attr"), ';')) {
      if (const auto equals = piece.find('='); equals != std::string::npos) {
        name = util::normal(piece.substr(0, equals));
        named[name] = piece.substr(equals + 1);
      } else if (!piece.empty()) {
        if (name.empty()) throw util::InputError("--attr needs a value such as post_ops='relu'");
        named[name] += ";" + piece;
      }
    }
    has_bare_zero_points_ = named.contains("zero-points");
    is_old_ = !named.empty();
    for (const auto& [key, value] : named)
      set(key == "irmode" ? key : "attr-" + key, value, "attr");
  }

  void rename_options() {
    if ((has_weights(driver_) || driver_ == "pool") && options_.contains("cfg")) {
      is_old_ = true;
      set("dt", types_of_configuration(extract("cfg")), "cfg");
    }
    if (driver_ == "softmax" || driver_ == "resampling") {
      const auto type = extract("dt");
      for (const auto* name : {"sdt", "ddt"}) set(name, type, "dt");
    }
    if (driver_ == "softmax") set("stag", extract("tag"), "tag");
    for (auto& [name, value] : options_) {
      if (name == "flags" && driver_.ends_with("norm"))
        value = util::replace_all(util::upper(value), "S", "CH");
      if (name == "alg" && driver_ == "reorder" && util::lower(value).starts_with("ref"))
        value.clear();
      if (name == "scaling" && util::lower(value) == "none") value.clear();
      if ((name == "inplace" || name.starts_with("with-")) && (value == "0" || value == "1"))
        value = value == "1" ? "true" : "false";
    }
  }

  // Entries were joined by ";" or "_" before "+".
  void rewrite(const std::string& name, std::string (Respelling::*respell)(Parts) const) {
    const auto found = options_.find(name);
    if (found == options_.end()) return;
    auto text = found->second;
    is_old_ = is_old_ || util::contains(text, ";");
    std::ranges::replace(text, ';', '+');
    if (name != "attr-post-ops") {
      for (const auto& [typed, meant] :
           {std::pair{"_src", "+src"}, {"_wei", "+wei"}, {"_dst", "+dst"}})
        text = util::replace_all(text, typed, meant);
    }
    Parts respelled;
    for (const auto& entry : attribute_entries(text)) {
      if (!entry.empty()) respelled.push_back((this->*respell)(util::split(entry, ':')));
    }
    found->second = util::join_filled(respelled, "+");
  }

  // A star passed the value at run time, as 3.x always does. A value behind a policy that varies
  // only seeded benchdnn's data.
  static std::string quantisation(Parts parts, std::string_view usual_type) {
    if (parts.size() < 2) return util::join(parts, ":");
    for (auto& part : parts) std::erase(part, '*');
    auto& policy = parts[1] = util::lower(parts[1]);
    if (policy == "none") return {};
    if (policy == "0") policy = "common";
    const bool is_common = policy == "common";
    if (parts.size() > 2 && parts.back() == usual_type) parts.pop_back();
    if (!is_common && parts.size() == 3 && util::parse_number<float>(parts[2])) parts.pop_back();
    if (parts.size() > (is_common ? 3U : 2U))
      throw util::InputError(
          "upgate runs scales in f32 and zero points in s32 only, and none in groups");
    return util::join(parts, ":");
  }

  [[nodiscard]] std::string scale(Parts parts) const {
    if (parts.size() == 2 && util::lower(parts[1]) == "common") parts.emplace_back("1");
    return quantisation(parts, "f32");
  }

  // "src:2" was a value in 1.x, and is a mask in the latest releases.
  [[nodiscard]] std::string zero_point(Parts parts) const {
    if (parts.size() == 2 && (has_bare_zero_points_ || parts[1].ends_with('*'))) {
      parts.insert(parts.begin() + 1, "common");
    } else if (parts.size() == 2 && util::parse_number<int>(parts[1])) {
      throw util::InputError(fmt::format(
          "the zero point {0}:{1} may be a value or a mask. Write {0}:common:{1}, or {0}:per_dim_1",
          parts[0], parts[1]));
    }
    return quantisation(parts, "s32");
  }

  void move_output_scale() {
    auto parts = util::split(extract("attr-oscale"), ':');
    if (parts[0].empty()) return;
    is_old_ = true;
    if (has_weights(driver_) && util::lower(parts[0]) == "per_dim_1") parts[0] = "per_oc";
    const std::string argument = has_weights(driver_) ? "wei" : "src";
    parts.insert(parts.begin(), argument);
    auto& scales = options_["attr-scales"];
    if (util::contains(util::lower(scales), argument + ":"))
      throw util::InputError(
          fmt::format("--attr-oscale is the older form of --attr-scales={}. Give one", argument));
    scales = util::join_filled({scales, scale(parts)}, "+");
  }

  // Two names stayed in 3.0 and got parameters, so only the rest of the line can date them.
  [[nodiscard]] std::optional<Curve> renamed(const Curve& typed) const {
    const auto name = util::replace_all(util::lower(typed.name), "eltwise_", "");
    if (!util::is_listed(name, "brelu bounded_relu gelu logsigmoid soft_relu_v2 srelu") &&
        !(is_old_ && util::is_listed(name, "soft_relu hardswish")))
      return std::nullopt;
    const auto full = name == "brelu" ? "bounded_relu" : name == "srelu" ? "soft_relu" : name;
    return modern_curve({"eltwise_" + full, typed.alpha, typed.beta});
  }

  [[nodiscard]] std::string post_op(Parts parts) const {
    const auto name = util::replace_all(util::lower(parts[0]), "eltwise_", "");
    if (name.starts_with("dw_")) parts[0] = "dw:" + name.substr(3);
    // Before its zero point, a sum had its type in that place.
    if (name == "sum" && parts.size() == 3 && util::is_listed(parts[2], data_types))
      parts.insert(parts.begin() + 2, "0");
    const auto part = [&](std::size_t index) { return index < parts.size() ? parts[index] : "0"; };
    const auto curve = renamed({name, part(1), part(2)});
    if (parts.size() > 4 || (!curve && !util::is_listed(name, eltwise_algorithms)))
      return util::join(parts, ":");
    // Before 3.0 an eltwise entry may scale its result.
    const bool scales = parts.size() == 4 && parse_float(name, parts[3]) != 1;
    const auto [algorithm, alpha, beta] = curve.value_or(Curve{name, part(1), part(2)});
    return util::join({algorithm, alpha, beta}, ":") + (scales ? "+linear:" + parts[3] : "");
  }

  void rename_curve() {
    const auto value = [&](const std::string& name) {
      return options_[name].empty() ? "0" : options_[name];
    };
    const auto curve = renamed({options_["alg"], value("alpha"), value("beta")});
    if (!curve) return;
    options_["alg"] = curve->name;
    options_["alpha"] = curve->alpha;
    options_["beta"] = curve->beta;
  }

  const std::string& driver_;
  CaseOptions& options_;
  bool is_old_ = false;  // it has a spelling that 3.0 dropped
  bool has_bare_zero_points_ = false;
};

}  // namespace

void respell_options(const std::string& driver, CaseOptions& options) {
  Respelling(driver, options).run();
}

Curve modern_curve(Curve old) {
  auto& [name, alpha, beta] = old;
  if (name == "eltwise_bounded_relu") return {"eltwise_clip", "0", alpha};
  if (name == "eltwise_logsigmoid") return {"eltwise_soft_relu", "-1", "0"};
  if (name == "eltwise_gelu") name = "eltwise_gelu_tanh";
  if (name == "eltwise_soft_relu_v2") name = "eltwise_soft_relu";
  // These two got their parameters in 3.0.
  if (name == "eltwise_soft_relu" && alpha == "0") alpha = "1";
  if (name == "eltwise_hardswish" && alpha == "0") return {name, "0.16666667", "0.5"};
  return old;
}

}  // namespace upgate::cases
