#pragma once
#include <functional>

#include "core/report/review.hpp"
#include "core/versions/pin.hpp"

// Pins and reviews for a terminal or a CI log.
namespace upgate::dashboards {

[[nodiscard]] std::string terminal_text(const core::PinChanges& changes);

// `text_of` returns the text of a report, given the index of its outcome.
[[nodiscard]] std::string terminal_text(const core::Review& review, bool colour,
                                        const std::function<std::string(std::size_t)>& text_of);

}  // namespace upgate::dashboards
