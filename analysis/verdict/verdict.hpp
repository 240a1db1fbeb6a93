#pragma once
#include "core/report/report.hpp"

// Judges reports and sweeps.
namespace upgate::analysis {

// Completes a measured report: its findings, what was not tested, and the verdict with its reason.
// If nothing could be run, the caller gives the reason in `not_tested`, which is then kept.
void judge(core::Report& report);

// Recomputes only the verdict and its reason, after findings were accepted. The report fails if a
// finding blocks, and otherwise is undecided if it has a doubt. Works on a stored overview too.
void judge_again(core::Report& report);

// Gives a sweep the worst verdict of its reports.
void judge(core::Sweep& sweep);

}  // namespace upgate::analysis
