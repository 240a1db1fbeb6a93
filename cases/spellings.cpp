#include "cases/spellings.hpp"

#include <fmt/format.h>

#include "cases/attributes.hpp"
#include "cases/case.hpp"
#include "cases/line.hpp"
#include "util/text.hpp"

namespace upgate::cases {
namespace {

struct LackingOption {
  std::string_view defaults;  // each part of the value must be one of these words
  std::string_view cause;
  bool asks_for_gpu = false;
};

void drop_defaults(Respelling& line) {
  constexpr LackingOption run_time{"0 false", "upgate takes it as --runtime_dims_masks"};
  static const std::map<std::string, LackingOption> lacking{
      {"attr-deterministic", {"false 0", "upgate does not run the attribute deterministic"}},
      {"attr-dropout", {"0", "upgate does not run the attribute dropout"}},
      {"attr-rounding-mode",
       {"dst diff_src diff_weights environment", "upgate runs only the default rounding mode"}},
      {"batch", {"", "it names a file of cases. Give that file as a workload"}},
      {"cross-engine", {"none", "upgate runs nothing on a GPU", true}},
      {"encoding", {"undef", "upgate runs no sparse tensors"}},
      {"engine",
       {"cpu 0", "upgate runs nothing on a GPU. Leave it out to run the case on the CPU", true}},
      {"irmode", {"nearest", "upgate runs only the default rounding mode"}},
      {"oflag", {"none 0", "upgate's reorders compute no compensation"}},
      {"runtime_k", run_time},
      {"runtime_m", run_time},
      {"runtime_mb", run_time},
      {"runtime_n", run_time},
      {"scaling-proj", {"none common", "upgate gives a projection one scale"}}};
  for (const auto& [name, option] : lacking) {
    const auto value = util::lower(line.extract(name));
    if (value.empty()) continue;
    for (const auto& part : util::split(util::replace_all(value, "+", ":"), ':')) {
      if (part.empty() || util::is_listed(part, option.defaults)) continue;
      const auto cause = fmt::format("it sets --{}, but {}", name, option.cause);
      if (option.asks_for_gpu) throw GpuCaseError(cause, cause);
      refuse("{}", cause);
    }
  }
}

// Before 1.6, all attributes are in one option: --attr=oscale=common:2;post_ops=sum;relu.
void split_attributes(Respelling& line) {
  CaseOptions named;
  std::string name;
  for (const auto& piece : util::split(line.extract("attr"), ';')) {
    if (const auto equals = piece.find('='); equals != std::string::npos) {
      name = util::normal(piece.substr(0, equals));
      named[name] = piece.substr(equals + 1);
    } else if (!piece.empty()) {
      if (name.empty()) refuse("--attr needs a value such as post_ops='relu'");
      named[name] += ";" + piece;
    }
  }
  line.has_bare_zero_points = named.contains("zero-points");
  line.is_old = !named.empty();
  for (const auto& [key, value] : named)
    line.set(key == "irmode" ? key : "attr-" + key, value, "attr");
}

}  // namespace

void respell_options(const std::string& driver, CaseOptions& options) {
  const auto* primitive = find_primitive(driver);
  Respelling line{options, primitive != nullptr && primitive->has_weights};
  split_attributes(line);
  drop_defaults(line);
  for (auto& [name, value] : options) {
    if ((name.starts_with("attr-") && util::contains(value, ";")) ||
        (name == "attr-oscale" && !util::split(value, ':')[0].empty()))
      line.is_old = true;
    if (name == "scaling" && util::lower(value) == "none") value.clear();
    if ((util::is_listed(name, "inplace trivial-strides") || name.starts_with("with-")) &&
        (value == "0" || value == "1"))
      value = value == "1" ? "true" : "false";
  }
  if (primitive != nullptr && primitive->respell != nullptr) primitive->respell(line);
  for (const auto& attribute : all_attributes()) {
    if (attribute.respell != nullptr) attribute.respell(line);
  }
}

std::string Respelling::extract(const std::string& name) {
  const auto node = options.extract(name);
  return node ? node.mapped() : "";
}

void Respelling::set(const std::string& name, const std::string& value,
                     const std::string& old_name) {
  if (value.empty()) return;
  if (!options[name].empty()) refuse("--{} is the older form of --{}. Give one", old_name, name);
  options[name] = value;
}

// Older releases joined the entries by ";".
void Respelling::rewrite_entries(const std::string& name, OfEntry respell) {
  Strings respelled;
  for (const auto& entry : typed_entries(util::replace_all(options[name], ";", "+"))) {
    if (entry != Entry(1)) respelled.push_back(respell(*this, entry));
  }
  options[name] = util::join_filled(respelled, "+");
}

// soft_relu and hardswish got parameters in 3.0 and kept their names. Only the rest of the line can
// tell which release they are from.
std::optional<Curve> Respelling::renamed(const Curve& typed) const {
  const auto name = util::replace_all(util::lower(typed.name), "eltwise_", "");
  if (!util::is_listed(name, "brelu bounded_relu gelu logsigmoid soft_relu_v2 srelu") &&
      !(is_old && util::is_listed(name, "soft_relu hardswish")))
    return std::nullopt;
  const auto full = name == "brelu" ? "bounded_relu" : name == "srelu" ? "soft_relu" : name;
  return modern_curve({"eltwise_" + full, typed.alpha, typed.beta});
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
