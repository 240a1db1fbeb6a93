#pragma once
#include "core/report/report.hpp"

// Small tables that the terminal, the comment and the page all show.
namespace upgate::dashboards {

struct Table {
  std::string title, caption;
  std::string alignment;      // an 'l' or an 'r' for each column
  std::vector<Strings> rows;  // the first names the columns
};

// Other CPUs against their changes, the instructions that an emulator counted, and oneDNN's part in
// each command.
[[nodiscard]] std::vector<Table> tables_of(const core::Report& report);

}  // namespace upgate::dashboards
