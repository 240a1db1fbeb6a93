#pragma once
#include "core/report/review.hpp"

// Writes the comments of a pull request.
namespace upgate::dashboards {

// GitHub allows 65,536 characters in a comment. This limit counts bytes, and leaves room for a
// marker.
inline constexpr std::size_t longest_markdown = 65'000;

// A judged review as a comment of at most `longest_markdown` bytes. Its reports must be public.
[[nodiscard]] std::string markdown(const core::Review& review);

// One item of a Markdown list for each change that the bisection found.
[[nodiscard]] std::vector<std::string> markdown_entries(const core::Bisection& bisection);

// The short comment that tells subscribers that the verdict has changed from `before`.
[[nodiscard]] std::string markdown_notice(const core::Review& review, const std::string& before);

}  // namespace upgate::dashboards
