#include "dashboards/html/exports.hpp"

#include <nlohmann/json.hpp>

#include "core/report/json.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// A field's name, and its value for one case.
using ExportField = std::pair<const char*, View>;

std::vector<ExportField> export_fields(const ListedCase& listed) {
  const auto number = [](std::optional<double> value) { return value ? View(*value) : View(); };
  const auto text = [](const std::string& value) { return value.empty() ? View() : View(value); };
  const auto& [before, after] = listed.result->sides;
  const auto& speed = listed.result->speed;
  return {{"job", listed.outcome->name},
          {"isa", text(listed.report->isa)},
          {"threads", listed.result->threads.value_or(listed.report->threads)},
          {"case", listed.result->id},
          {"result", listed.badge().text},
          {"blocking", listed.blocks()},
          {"speed", text(speed.change ? name_of(*speed.change) : "")},
          {"speedup", number(speed.speedup)},
          {"interval_low", speed.interval ? View(speed.interval->low) : View()},
          {"interval_high", speed.interval ? View(speed.interval->high) : View()},
          {"baseline_ns", number(listed.figure("baseline"))},
          {"candidate_ns", number(listed.figure("candidate"))},
          {"baseline_status", name_of(before.status)},
          {"candidate_status", name_of(after.status)},
          {"baseline_implementation", text(before.implementation)},
          {"candidate_implementation", text(after.implementation)},
          {"workloads", listed.tags("workload")},
          {"findings", listed.tags("finding")}};
}

// The names come from a blank case, since a list without cases has a header too.
std::string csv_header() {
  const core::Outcome outcome;
  const core::Report report;
  const core::CaseResult result;
  return util::join(export_fields({&outcome, &report, &result}), ",", &ExportField::first);
}

std::string csv_cell(const View& value) {
  if (value.is_null()) return {};
  if (value.is_primitive() && !value.is_string()) return value.dump();
  const auto text = value.is_array() ? util::join(value, ", ") : value.get<std::string>();
  std::string cell = "\"";
  // Where the separator is a semicolon, a spreadsheet starts a cell after each, quoted or not.
  for (bool is_start = true; const char letter : text) {
    const bool is_blank = static_cast<unsigned char>(letter) <= ' ';
    if (is_start && util::contains("=+-@", {&letter, 1})) cell += '\'';
    cell.append(letter == '"' ? 2 : 1, is_blank ? ' ' : letter);
    is_start = letter == ';' || (is_start && (is_blank || letter == '"'));
  }
  return cell + '"';
}

}  // namespace

std::string cases_csv(std::span<const ListedCase> cases) {
  auto text = csv_header() + "\r\n";
  const auto cell_of = [](const ExportField& field) { return csv_cell(field.second); };
  for (const auto& listed : cases) text += util::join(export_fields(listed), ",", cell_of) + "\r\n";
  return text;
}

std::string cases_json(std::span<const ListedCase> cases) {
  std::string text = "[";
  for (const auto& listed : cases) {
    View record;
    for (auto& [name, value] : export_fields(listed)) record[name] = std::move(value);
    text.append(text.size() > 1 ? ",\n" : "\n").append(core::json_line(record));
  }
  return text + "\n]\n";
}

}  // namespace upgate::dashboards
