#include "runners/reproducer/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cases/case.hpp"
#include "cases/cpp_call.hpp"
#include "cases/data_types.hpp"
#include "cases/primitives.hpp"
#include "util/embedded.hpp"
#include "util/text.hpp"

namespace upgate::runners {

util::EmbeddedFiles program_files();

namespace {
using core::Kind;
using core::protocol::Explained;

// Indents each statement, and breaks a long statement after a comma.
std::string laid_out(const std::string& statements) {
  constexpr std::size_t width = 100;
  std::string text;
  for (const auto& statement : util::split(util::trim(statements), '\n')) {
    auto line = statement.empty() ? "" : "  " + statement;
    while (line.size() > width && line.rfind(", ", width) != std::string::npos) {
      const auto end = line.rfind(", ", width) + 1;
      text += line.substr(0, end) + "\n";
      line.replace(0, end, "     ");
    }
    text += line + "\n";
  }
  return text;
}

// The tolerance is a little over half the range, since it is printed with only two digits.
std::string entry_text(const core::protocol::Bounded& result) {
  const auto [position, low, high] = result;
  return fmt::format("{{{},{:.10g},{:.2g}}}", position, (low + high) / 2, 0.55 * (high - low));
}

bool is_direct(const cases::Problem& problem) {
  return cases::primitive_named(problem.kind).statements != nullptr;
}

// A primitive with a separate pass for its weights takes nothing from its forward pass.
bool backward_stands_alone(const cases::Problem& problem) {
  return !signature_of(problem).backward_weights.empty();
}

// The statements for a problem's forward or backward pass.
class PassWriter {
 public:
  PassWriter(const cases::Problem& problem, std::vector<Explained> operands, bool is_backward)
      : problem_(problem), operands_(std::move(operands)), is_backward_(is_backward) {
    std::erase_if(operands_, [&](auto& operand) { return operand.is_backward != is_backward; });
    const bool is_last = is_backward == problem.backward();
    description_ = is_last ? "pd" : "forward";
    arguments_ = is_last ? "args" : "forward_args";
    if (is_last && problem.in_place) overwriter_ = is_backward ? "diff_src" : "dst";
  }

  [[nodiscard]] std::string description() const {
    const cases::Naming name = std::bind_front(&PassWriter::described, this);
    std::string text;
    for (const auto& operand : operands_) {
      // Only primitives with weights may choose other layouts for the backward pass.
      const bool follows_forward =
          is_backward_ && operand.tensor.is_any() && cases::weights_type(problem_).empty();
      text += fmt::format("const memory::desc {}({});\n", variable(operand.name),
                          follows_forward
                              ? asked("forward", util::replace_all(operand.name, "diff_", ""))
                              : descriptor_arguments(in_memory(operand.tensor)));
      if (const auto other = other_description(operand); !other.empty())
        text += fmt::format("const auto {} = {};\n", described(operand.name), other);
    }
    if (is_direct(problem_)) {
      auto with_post_ops = problem_;
      with_post_ops.scales.clear();
      with_post_ops.zero_points.clear();
      return text + "primitive_attr attr;\n" + attribute_statements(with_post_ops, name);
    }
    if (!is_backward_) {
      text += "primitive_attr attr;\nattr.set_scratchpad_mode(scratchpad_mode::user);\n" +
              attribute_statements(problem_, name);
    }
    return text + fmt::format("const {}::primitive_desc {}({});\n",
                              primitive_class(problem_, is_backward_), description_,
                              constructor_arguments(problem_, is_backward_, name));
  }

  [[nodiscard]] std::string memories() const {
    auto text = fmt::format("std::unordered_map<int, memory> {};\n", arguments_);
    for (const auto& operand : operands_) {
      if (operand.name != overwriter_)
        text += fmt::format("{}{} = {};\n", operand.name == "offsets" ? "memory " : "",
                            slot(operand), made(operand));
    }
    if (util::has(operands_, overwriter_, &Explained::name))
      text += fmt::format("{}[{}] = {};\n", arguments_, cases::argument_macro(overwriter_),
                          is_backward_ ? "args[DNNL_ARG_DIFF_DST]" : slot(operands_.front()));
    if (is_direct(problem_))
      return text + cases::primitive_named(problem_.kind).statements(problem_);
    text += fmt::format(
        "if ({0}.scratchpad_desc().get_size() > 0)\n"
        "  {1}[DNNL_ARG_SCRATCHPAD] = allocate({0}.scratchpad_desc(), 0x4b);\n",
        description_, arguments_);
    if (!problem_.training || backward_stands_alone(problem_)) return text + grouping();
    return text +
           fmt::format(
               "if ({0}.workspace_desc().get_size() > 0)\n  {1}[DNNL_ARG_WORKSPACE] = {2};\n",
               description_, arguments_,
               is_backward_ ? "forward_args[DNNL_ARG_WORKSPACE]"
                            : "allocate(" + description_ + ".workspace_desc(), 0x4b)");
  }

  // A backward normalisation does not use the shift, but some releases insist on it, and others
  // refuse it.
  [[nodiscard]] std::string without_refused_shift() const {
    if (!is_backward_ || !util::has(operands_, "shift", &Explained::name)) return {};
    return fmt::format(
        "const int inputs = {} + args.count(DNNL_ARG_WORKSPACE);\n"
        "if (inputs > dnnl_primitive_desc_query_s32(pd.get(), dnnl_query_num_of_inputs_s32, 0))\n"
        "  args.erase(DNNL_ARG_SHIFT);\n",
        std::ranges::count(operands_, false, &Explained::is_written));
  }

  [[nodiscard]] std::string run(const std::string& primitive) const {
    if (is_direct(problem_)) return "run();\n";
    return fmt::format("{}.execute(strm, {});\nstrm.wait();\n", primitive,
                       problem_.group_rows.empty() ? arguments_ : "grouped");
  }

  [[nodiscard]] std::string watches() const {
    std::string text = "std::vector<Watched> watched;\n";
    for (const auto& operand : operands_) {
      if ((operand.is_constant && operand.tensor.is_any()) || operand.name == "shift" ||
          operand.is_host_scalar)
        continue;
      text += fmt::format("watched.emplace_back(\"{}\", {}, {});\n", operand.name, slot(operand),
                          operand.is_written || !overwriter_.empty());
    }
    return text + fmt::format(
                      "if ({0}.count(DNNL_ARG_SCRATCHPAD) > 0)\n"
                      "  watched.emplace_back(\"scratchpad\", {0}[DNNL_ARG_SCRATCHPAD], true);\n",
                      arguments_);
  }

  [[nodiscard]] std::string checks() const {
    std::string text;
    for (const auto& operand : operands_) {
      if (!operand.is_written) continue;
      const auto entries = util::join(operand.results, ", ", entry_text);
      text += fmt::format("wrong += count_wrong(\"{}\", {}, {{{}}});\n", operand.name,
                          slot(operand), entries);
    }
    return text;
  }

 private:
  static std::string asked(const std::string& description, const std::string& operand) {
    return fmt::format("{}.query_md(query::exec_arg_md, {})", description,
                       cases::argument_macro(operand));
  }

  [[nodiscard]] std::string variable(const std::string& name) const {
    if (!util::has(operands_, name, &Explained::name)) return "memory::desc()";
    const auto* before = is_backward_ && !name.starts_with("diff_") ? "back_" : "";
    return before + util::replace_all(name, ":", "_") + "_md";
  }

  static cases::Tensor in_memory(cases::Tensor tensor) {
    if (tensor.tag == "grouped") tensor.tag = "ab";
    return tensor;
  }

  // Empty unless the primitive is created for another layout than the operand's memory has.
  [[nodiscard]] std::string other_description(const Explained& operand) const {
    const auto& tensor = operand.tensor;
    if (tensor.tag == "grouped") {
      return fmt::format("memory::desc::grouped({{{}}}, dt::{}, 0, {})",
                         fmt::join(tensor.dims, ", "), tensor.type, problem_.group_rows.size());
    }
    const auto unknown = cases::at_creation(problem_, operand.name, tensor);
    return unknown.present() ? "memory::desc(" + descriptor_arguments(unknown) + ")" : "";
  }

  [[nodiscard]] std::string described(const std::string& name) const {
    const auto* operand = util::find(operands_, name, &Explained::name);
    return variable(name) +
           (operand == nullptr || other_description(*operand).empty() ? "" : "_at_creation");
  }

  // A grouped memory is a plain one together with the groups' offsets.
  [[nodiscard]] std::string grouping() const {
    if (problem_.group_rows.empty()) return {};
    std::string text;
    for (const auto& operand : operands_) {
      if (operand.tensor.tag != "grouped") continue;
      text += fmt::format(
          "grouped[{}] = memory({}, eng, {{{}.get_data_handle(), offsets.get_data_handle()}});\n",
          cases::argument_macro(operand.name), described(operand.name), slot(operand));
    }
    return "auto grouped = args;\n" + text;
  }

  [[nodiscard]] std::string slot(const Explained& operand) const {
    if (operand.name == "offsets") return operand.name;
    return fmt::format("{}[{}]", arguments_, cases::argument_macro(operand.name));
  }

  [[nodiscard]] std::string made(const Explained& operand) const {
    if (!operand.is_written && operand.values.empty())
      return fmt::format("forward_args[{}]", cases::argument_macro(operand.name));
    const auto layout =
        operand.tensor.is_any() ? asked(description_, operand.name) : variable(operand.name);
    const auto values = util::replace_all(fmt::format("{{{}}}", fmt::join(operand.values, ", ")),
                                          "inf", "INFINITY");
    if (operand.is_host_scalar) return fmt::format("host_scalar(tensor({}, {}))", layout, values);
    // The library has no reorder between most layouts of 4 bits.
    if (operand.tensor.is_any() && operand.is_constant && !operand.is_written &&
        cases::data_type(operand.tensor.type).bits > 4) {
      auto plain = operand.tensor;
      plain.tag = std::string("abcdefghijkl").substr(0, plain.dims.size());
      return fmt::format("reordered(tensor({{{}}}, {}), {})", descriptor_arguments(plain), values,
                         layout);
    }
    // A float whose bits are all 1 is a NaN, which reveals elements that are never written.
    const bool is_float_result =
        operand.is_written && !cases::data_type(operand.tensor.type).is_integer();
    return fmt::format("tensor({}, {}{})", layout, values, is_float_result ? ", 0xff" : "");
  }

  const cases::Problem& problem_;
  std::vector<Explained> operands_;
  bool is_backward_;
  std::string description_, arguments_, overwriter_;
};

std::string timing_loop(const PassWriter& pass) {
  return "double best = INFINITY;\n"
         "for (double spent = 0; spent < 2000;) {\n"
         "  const auto start = std::chrono::steady_clock::now();\n  " +
         util::replace_all(pass.run("prim"), ";\n", ";\n  ") +
         "const std::chrono::duration<double, std::milli> took = "
         "std::chrono::steady_clock::now() - start;\n"
         "  best = std::fmin(best, took.count());\n"
         "  spent += took.count();\n"
         "}\n"
         "std::printf(\"fastest run: %.4g ms\\n\", best);\n"
         "return 0;\n";
}

std::string trial(const PassWriter& pass, const core::Finding& finding) {
  if (finding.kind == Kind::slower || finding.kind == Kind::fallback) return timing_loop(pass);
  if (finding.kind != Kind::wrong_result)
    return pass.run("prim") + "std::puts(\"ok\");\nreturn 0;\n";
  const auto symptom = finding.symptom.value_or(core::Symptom{}).kind;
  const bool is_of_values =
      symptom == core::SymptomKind::value || symptom == core::SymptomKind::unwritten;
  return (is_of_values ? "" : pass.watches()) + pass.run("prim") + "\nint wrong = 0;\n" +
         (is_of_values ? pass.checks()
                       : "for (auto &each : watched) wrong += each.count_changed();\n") +
         "std::printf(wrong == 0 ? \"ok\\n\" : \"%d wrong\\n\", wrong);\n"
         "return wrong == 0 ? 0 : 1;\n";
}

}  // namespace

// Each part of program_helpers.txt after the first starts with "@@" and a word, and is included if
// the body has that word.
std::string program_helpers(std::string body, bool has_pool) {
  body += has_pool ? "$pool" : "$stream";
  std::string text;
  bool is_needed = true;
  for (const auto& line : util::split(util::trim(program_files().front().text), '\n')) {
    const bool is_mark = line.starts_with("@@ ");
    if (is_mark) is_needed = util::contains(body, line.substr(3));
    if (is_needed) text += (is_mark ? "" : line) + "\n";
  }
  return text;
}

std::string program_for(const cases::Problem& problem, const std::vector<Explained>& operands,
                        const core::Finding& finding, util::Seconds patience, bool has_pool) {
  const PassWriter forward(problem, operands, false);
  const PassWriter last(problem, operands, problem.backward());
  auto body = forward.description();
  if (problem.backward()) body += "\n" + last.description();
  if (!is_direct(problem))
    body +=
        "std::printf(\"implementation: %s\\n\", pd.impl_info_str());\nconst primitive "
        "prim(pd.get());\n\n";
  // An unsupported case may be far too large to run.
  if (finding.kind == Kind::unsupported && !is_direct(problem)) {
    body += "return 0;\n";
  } else {
    if (problem.backward() && !backward_stands_alone(problem))
      body += forward.memories() + forward.run("primitive(forward.get())") + "\n";
    body += last.memories() + last.without_refused_shift() + "\n" + trial(last, finding);
  }
  if (problem.callers > 1 && finding.is_failure())
    body = fmt::format("return in_threads({}, [&] {{\n{}}});\n", problem.callers, laid_out(body));
  body = fmt::format("std::setbuf(stdout, nullptr);\nalarm({:.0f});\n\n{}",
                     std::ceil(patience.count()), body);
  return fmt::format(
      "{}\nint main() try {{\n{}}} catch (const error &refusal) {{\n"
      "  std::printf(\"%s\\n\", refusal.what());\n  return {};\n}}\n",
      program_helpers(body, has_pool), laid_out(body), finding.kind == Kind::unsupported ? 1 : 2);
}

}  // namespace upgate::runners
