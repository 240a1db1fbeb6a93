#pragma once
#include <string>

#include "core/report/report.hpp"

// Puts a verdict into words. Nothing is decided here.
namespace upgate::analysis {

// The sentence for the report's `reason`, from its verdict, findings, doubts and caveats.
[[nodiscard]] std::string verdict_reason(const core::Report& report);

}  // namespace upgate::analysis
