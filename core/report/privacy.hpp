#pragma once
#include <map>
#include <string>

#include "core/report/review.hpp"

namespace upgate::core {

// The cases that only private workloads use, each with the name of one of them.
[[nodiscard]] std::map<std::string, std::string> private_cases(const Report& report);

// The judged report as anyone may read it. A private workload keeps its name, its speed, and its
// findings with their kinds and kernels. It loses its shapes, its command and its logs. Whatever
// shows a report to others must go through this.
[[nodiscard]] Report public_part(Report report);
// The same for each of its reports, and without errors that may quote a private workload.
[[nodiscard]] Review public_part(Review review);

// Takes out every line that a library or a command printed, for readers who may not read the logs.
void drop_traces(Result& result);
void drop_traces(Report& report);

}  // namespace upgate::core
