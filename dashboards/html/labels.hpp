#pragma once
#include <optional>

#include "core/report/review.hpp"
#include "dashboards/html/page.hpp"
#include "dashboards/wording/headline.hpp"

// The words and badges that all pages share.
namespace upgate::dashboards {

// Each has a sign beside its colour.
enum class Tone { bad, good, unsure, plain, busy };
[[nodiscard]] const char* tone_name(Tone tone);

struct Badge {
  std::string text;
  Tone tone = Tone::plain;

  // For badge.html.
  [[nodiscard]] View view() const;
};

// Without a verdict, it is running.
[[nodiscard]] Badge badge_of(const std::optional<core::Verdict>& verdict);
[[nodiscard]] Badge badge_of(core::Change change);
// Such as "new crash" or "no longer supported".
[[nodiscard]] Badge badge_of(const core::Finding& finding);
// Its speed, or else why it has none.
[[nodiscard]] Badge badge_of(const core::Sides<core::Status>& statuses, const core::Speed& speed);
[[nodiscard]] Badge badge_of(const core::Result& result);

// For command.html, with a button that copies it; null for an empty line.
[[nodiscard]] View command_view(const char* tool, const std::string& line);

// "4,096".
[[nodiscard]] std::string count_text(std::size_t count);
// "4,096 cases".
[[nodiscard]] std::string count_text(std::size_t count, std::string_view noun);
// "avx2 · 2 threads".
[[nodiscard]] std::string setting_text(const std::string& isa, int threads);
// The same with the threads that its libraries ran.
[[nodiscard]] std::string setting_text(const core::Report& report);

}  // namespace upgate::dashboards
