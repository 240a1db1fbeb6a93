#include <fmt/core.h>

#include "dashboards/terminal/report.hpp"
#include "dashboards/terminal/table.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {

std::string terminal_text(const core::ApiChanges& api) {
  Strings sections{table({{"", "baseline", "candidate"},
                          {"soname", api.soname.baseline, api.soname.candidate},
                          {"prefix", api.prefix.baseline, api.prefix.candidate}},
                         "lll")};
  const auto add_functions = [&](const char* verb, const Strings& names) {
    if (names.empty()) return;
    sections.push_back(fmt::format("{} {}\n{}", util::counted(names.size(), "function"), verb,
                                   indented(util::join(names, "\n"), "  ")));
  };
  const auto add_enumerators = [&](const char* verb, const auto& enumerators) {
    if (enumerators.empty()) return;
    std::vector<Row> rows;
    for (const auto& [type, name, value] : enumerators) {
      Strings values;
      for (const auto which : core::both) {
        if (const auto& number = value[which]) values.push_back(std::to_string(*number));
      }
      rows.push_back({type, name, util::join(values, " → ")});
    }
    sections.push_back(fmt::format("{} {}\n{}", util::counted(rows.size(), "enumerator"), verb,
                                   table(rows, "lll", "  ")));
  };
  add_functions("removed", api.removed_functions);
  add_enumerators("removed", api.removed);
  add_enumerators("renumbered", api.renumbered);
  add_functions("added", api.added_functions);
  add_enumerators("added", api.added);
  if (sections.size() == 1)
    sections.emplace_back("No function or enumerator was added, removed or renumbered.\n");
  return util::printable(util::join(sections, "\n"));
}

}  // namespace upgate::dashboards
