#pragma once
#include "server/bot/pull_state.hpp"

namespace upgate::server {

// The updates that make a pull request show this review. Changes `shown` to match. A pull request
// that `is_abandoned` gets no new comment.
[[nodiscard]] std::vector<forge::Update> updates_for(const core::Review& review,
                                                     const Validation& validation,
                                                     bool is_abandoned, Shown& shown);

}  // namespace upgate::server
