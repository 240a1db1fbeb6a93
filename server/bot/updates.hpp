#pragma once
#include "server/bot/pull_state.hpp"

namespace upgate::server {

// The updates that take a pull request from what it shows to this review; `shown` follows. One that
// `is_abandoned` gets no new comment.
[[nodiscard]] std::vector<forge::Update> updates_for(const core::Review& review,
                                                     const Validation& validation,
                                                     bool is_abandoned, Shown& shown);

}  // namespace upgate::server
