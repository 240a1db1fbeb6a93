#include "dashboards/html/exports.hpp"

#include <nlohmann/json.hpp>

#include "core/report/json.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

constexpr std::array<const char*, 18> export_fields{"job",
                                                    "isa",
                                                    "threads",
                                                    "case",
                                                    "result",
                                                    "blocking",
                                                    "speed",
                                                    "speedup",
                                                    "interval_low",
                                                    "interval_high",
                                                    "baseline_ns",
                                                    "candidate_ns",
                                                    "baseline_status",
                                                    "candidate_status",
                                                    "baseline_implementation",
                                                    "candidate_implementation",
                                                    "workloads",
                                                    "findings"};

std::array<View, export_fields.size()> export_values(const ListedCase& listed) {
  const auto number = [](std::optional<double> value) { return value ? View(*value) : View(); };
  const auto text = [](const std::string& value) { return value.empty() ? View() : View(value); };
  const auto& [before, after] = listed.result->sides;
  const auto& speed = listed.result->speed;
  return {listed.outcome->name,
          text(listed.report->isa),
          listed.result->threads.value_or(listed.report->threads),
          listed.result->id,
          listed.badge().text,
          listed.blocks(),
          text(speed.change ? name_of(*speed.change) : ""),
          number(speed.speedup),
          speed.interval ? View(speed.interval->low) : View(),
          speed.interval ? View(speed.interval->high) : View(),
          number(listed.figure("baseline")),
          number(listed.figure("candidate")),
          name_of(before.status),
          name_of(after.status),
          text(before.implementation),
          text(after.implementation),
          listed.tags("workload"),
          listed.tags("finding")};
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
  auto text = util::join({export_fields.begin(), export_fields.end()}, ",") + "\r\n";
  for (const auto& listed : cases) {
    std::vector<std::string> cells;
    for (const auto& value : export_values(listed)) cells.push_back(csv_cell(value));
    text += util::join(cells, ",") + "\r\n";
  }
  return text;
}

std::string cases_json(std::span<const ListedCase> cases) {
  std::string text = "[";
  for (const auto& listed : cases) {
    auto values = export_values(listed);
    View record;
    for (std::size_t index = 0; index < values.size(); ++index)
      record[export_fields.at(index)] = std::move(values.at(index));
    text.append(text.size() > 1 ? ",\n" : "\n").append(core::json_line(record));
  }
  return text + "\n]\n";
}

}  // namespace upgate::dashboards
