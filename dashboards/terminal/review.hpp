#pragma once
#include <functional>

#include "core/report/review.hpp"
#include "core/versions/pin.hpp"

// Pins and reviews for a terminal or a CI log.
namespace upgate::dashboards {

[[nodiscard]] std::string terminal_text(const core::PinChanges& changes);

// `text_of` gives a report's text, by its outcome's place.
[[nodiscard]] std::string terminal_text(const core::Review& review, bool colour,
                                        const std::function<std::string(std::size_t)>& text_of);

}  // namespace upgate::dashboards
