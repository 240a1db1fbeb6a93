#pragma once
#include "core/report/report.hpp"

namespace upgate::analysis {

// Completes a measured report: its findings, what was not tested, and the verdict with its reason.
// A report that already says what was not tested is one in which nothing could be run.
void judge(core::Report& report);

// The verdict and its reason alone, once findings were accepted. A stored overview will do.
void judge_again(core::Report& report);

// Gives a sweep the worst verdict of its reports.
void judge(core::Sweep& sweep);

}  // namespace upgate::analysis
