#include "dashboards/wording/whole_program.hpp"

#include <fmt/core.h>

#include "core/report/result.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {

std::string whole_program_text(const core::WorkloadFacts& facts, std::optional<double> speedup) {
  if (!facts.recorded || facts.recorded->share == 0) return {};
  const auto& recorded = *facts.recorded;
  auto text =
      fmt::format("oneDNN was {} of the recorded run, or {} after its start-up",
                  util::part_text(recorded.share), util::part_text(recorded.share_once_started));
  if (!speedup) return text;
  // Amdahl's law.
  const auto whole = [&](double share) {
    return core::ratio_text(1 / (1 - share + share / *speedup));
  };
  return fmt::format("{}, so the whole program would run at {}× or {}×", text,
                     whole(recorded.share), whole(recorded.share_once_started));
}

}  // namespace upgate::dashboards
