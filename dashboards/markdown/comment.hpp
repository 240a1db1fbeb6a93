#pragma once
#include "core/report/review.hpp"

namespace upgate::dashboards {

// GitHub takes 65,536 characters in a comment. This counts bytes, and leaves room for a marker.
inline constexpr std::size_t longest_markdown = 65'000;

// A judged review as a pull request's comment, never longer than that. Its reports must be public.
[[nodiscard]] std::string markdown(const core::Review& review);

// The short comment that tells subscribers of another verdict.
[[nodiscard]] std::string markdown_notice(const core::Review& review, const std::string& before);

}  // namespace upgate::dashboards
