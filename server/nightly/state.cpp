#include "server/nightly/state.hpp"

#include <nlohmann/json.hpp>

#include "core/report/json.hpp"

namespace upgate::analysis {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NotifiedState::Blocker, kind, subject, is_generated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NotifiedState, blockers, is_blind)
}  // namespace upgate::analysis

namespace upgate::server {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NightlyComparison, pin, against, candidate,
                                                comparison)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NightlyState, day, failed_starts, start_not_before,
                                                is_stuck, open, told, release, notices,
                                                failed_posts, post_not_before)

std::string to_json(const NightlyState& state) { return core::json_line(state); }

NightlyState parse_nightly_state(std::string_view text) {
  return text.empty() ? NightlyState{} : nlohmann::json::parse(text).get<NightlyState>();
}

}  // namespace upgate::server
