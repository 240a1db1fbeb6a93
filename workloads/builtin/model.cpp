#include "workloads/builtin/model.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace upgate::workloads {
namespace {

// Names and whole numbers between + - * and /, worked out from left to right.
std::string value_of(const std::string& formula, const ModelValues& values) {
  const auto sign = formula.find_last_of("+-*/");
  if (sign == std::string::npos) return util::is_digit(formula[0]) ? formula : values.at(formula);
  const auto left = std::stoll(value_of(formula.substr(0, sign), values));
  const auto right = std::stoll(value_of(formula.substr(sign + 1), values));
  const char operation = formula[sign];
  return std::to_string(operation == '+'   ? left + right
                        : operation == '-' ? left - right
                        : operation == '*' ? left * right
                                           : left / right);
}

void add_model_layer(core::Workload& workload, const Strings& columns) {
  auto parsed = cases::parse_case(columns.at(2));
  auto& cases = workload.cases;
  const std::size_t index = std::ranges::find(cases, parsed.id, &cases::Case::id) - cases.begin();
  if (index == cases.size()) cases.push_back(std::move(parsed));
  const auto arrow = columns[1].find("->");
  workload.layers.push_back({.name = util::trim(columns[0]),
                             .case_index = index,
                             .inputs = util::words(columns[1].substr(0, arrow)),
                             .output = util::trim(columns[1].substr(arrow + 2))});
}

}  // namespace

std::string substituted(std::string line, const ModelValues& values) {
  for (auto open = line.find('{'); open != std::string::npos; open = line.find('{', open)) {
    const auto length = line.find('}', open) - open + 1;
    line.replace(open, length, value_of(line.substr(open + 1, length - 2), values));
  }
  return line;
}

void expand_model(std::string_view text, ModelValues values, core::Workload& workload) {
  const auto type = values.at("type");
  int repeats = 0;
  std::ptrdiff_t first_repeated = 0;
  for (auto line : util::split(text, '\n')) {
    line = util::trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      const auto end = line.find(']');
      if (!util::is_listed(type, line.substr(1, end - 1))) continue;
      line.erase(0, end + 1);
    }
    line = substituted(line, values);
    const auto words = util::words(line);
    if (words.at(0) == "set") {
      values[words.at(1)] = util::trim(line.substr(line.find('=') + 1));
    } else if (words[0] == "repeat") {
      repeats = std::stoi(words.at(1));
      first_repeated = std::ssize(workload.layers);
    } else if (words[0] == "end") {
      const std::vector body(workload.layers.begin() + first_repeated, workload.layers.end());
      while (--repeats > 0) util::append(workload.layers, body);
    } else {
      add_model_layer(workload, util::split(line, '|'));
    }
  }
}

}  // namespace upgate::workloads
