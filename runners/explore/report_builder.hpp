#pragma once
#include "core/report/report.hpp"

// Adds to a report the cases that a search finds worth keeping.
namespace upgate::runners {

struct ReportBuilder {
  core::Report& report;
  std::vector<cases::Case>& cases;  // in the report's order
  std::size_t workload = 0;         // the suite that gets the new cases

  [[nodiscard]] bool has(const std::string& id) const;
  // The case must be new. Earlier references to the report's cases become invalid.
  core::CaseResult& add(const cases::Case& added);
};

}  // namespace upgate::runners
