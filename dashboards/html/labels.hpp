#pragma once
#include <optional>

#include "core/report/review.hpp"
#include "dashboards/html/page.hpp"
#include "dashboards/wording/figures.hpp"
#include "dashboards/wording/headline.hpp"

// The words and badges that all pages share.
namespace upgate::dashboards {

// The style sheet gives each tone a symbol as well as a colour.
enum class Tone { bad, good, unsure, plain, busy };
[[nodiscard]] const char* tone_name(Tone tone);

struct Badge {
  std::string text;
  Tone tone = Tone::plain;

  // For badge.html.
  [[nodiscard]] View view() const;
};

// "Running" if there is no verdict yet.
[[nodiscard]] Badge badge_of(const std::optional<Verdict>& verdict);
[[nodiscard]] Badge badge_of(core::Reading reading);
// Such as "new crash" or "no longer supported".
[[nodiscard]] Badge badge_of(const core::Finding& finding);
// The change of speed, or else the reason why there is no speed.
[[nodiscard]] Badge badge_of(const core::Sides<core::Status>& statuses, const core::Speed& speed);
[[nodiscard]] Badge badge_of(const core::Result& result);

// For command.html, with a button that copies it; null for an empty line.
[[nodiscard]] View command_view(const char* tool, const std::string& line);

// "avx2 · 2 threads".
[[nodiscard]] std::string setting_text(const std::string& isa, int threads);
// The same, with the number of threads that the report's libraries really used.
[[nodiscard]] std::string setting_text(const core::Report& report);

}  // namespace upgate::dashboards
