#pragma once
#include <map>
#include <string>

#include "core/report/review.hpp"

// Removes from reports what private workloads would give away.
namespace upgate::core {

// Maps each case that only private workloads use to the name of one such workload.
[[nodiscard]] std::map<std::string, std::string> private_cases(const Report& report);

// The reach of each of the report's findings, as anyone may know it. That a private workload has a
// public case, or meets a trigger, would tell of its shapes.
[[nodiscard]] std::vector<Reach> public_reaches(const Report& report);

// The judged report as anyone may read it. A private workload keeps its name, its speed, and its
// findings with their kinds and kernels. It loses its shapes, its command and its logs. Every
// output for other readers must go through this function.
[[nodiscard]] Report public_part(Report report);
// The same for each of its reports, and without errors that may quote a private workload.
[[nodiscard]] Review public_part(Review review);

// Whether public_part() made this finding id. Such an id is only a position in one report.
[[nodiscard]] bool is_private_id(const std::string& id);

// Takes out every line that a library or a command printed, for readers who may not read the logs.
void drop_traces(Result& result);
void drop_traces(Report& report);

}  // namespace upgate::core
