#pragma once
#include "dashboards/html/case_list.hpp"

// Lists of cases for spreadsheets and scripts. Both forms have the same fields, and one line for
// each case.
namespace upgate::dashboards {

// RFC 4180, with a header. An apostrophe is put before text that a spreadsheet would take for a
// formula. That includes every case id, since ids start with "--".
[[nodiscard]] std::string cases_csv(std::span<const ListedCase> cases);
// An array of objects. What was not measured is null.
[[nodiscard]] std::string cases_json(std::span<const ListedCase> cases);

}  // namespace upgate::dashboards
