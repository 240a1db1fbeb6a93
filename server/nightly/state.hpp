#pragma once
#include "analysis/verdict/nightly_changes.hpp"
#include "db/database.hpp"

// What the server stores of a nightly. Fields may be added, and old JSON must still be read.
namespace upgate::server {

// One of a night's comparisons.
struct NightlyComparison {
  std::string pin, against;  // together, they identify it from night to night
  std::string candidate;
  db::Id comparison = 0;
};

// Times are milliseconds since 1970.
struct NightlyState {
  std::int64_t day = 0;  // of the last night that was started, or given up
  int failed_starts = 0;
  std::int64_t start_not_before = 0;
  bool is_stuck = false;  // the team was told that it cannot start
  std::vector<NightlyComparison> open;
  std::map<std::string, analysis::NotifiedState> told;  // by pin, upstream's ref and target
  std::string release;                                  // the newest that was compared

  Strings notices;  // that the webhook has not taken yet
  int failed_posts = 0;
  std::int64_t post_not_before = 0;
};

[[nodiscard]] std::string to_json(const NightlyState& state);
// An empty text gives the state before the first night.
[[nodiscard]] NightlyState parse_nightly_state(std::string_view text);

}  // namespace upgate::server
