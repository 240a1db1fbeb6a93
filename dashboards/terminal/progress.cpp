#include "dashboards/terminal/progress.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dashboards/wording/figures.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {
constexpr int bar_width = 20;
}

ProgressDisplay::ProgressDisplay(std::ostream& stream, std::optional<int> columns,
                                 std::function<Clock::time_point()> now)
    : stream_(stream), columns_(columns), now_(std::move(now)) {}

ProgressDisplay::~ProgressDisplay() { erase(); }

void ProgressDisplay::begin(const std::string& activity) {
  activity_ = util::printable(activity);
  state_.clear();
  began_ = now_();
  show("");
}

void ProgressDisplay::advance(double fraction) {
  // Drawing wakes the terminal, which takes CPU time from what is being timed.
  if (fraction <= 0 || now_() - shown_ < (columns_ ? 500ms : 20s)) return;
  fraction = std::min(fraction, 1.0);
  const auto left = span_text((now_() - began_) * (1 - fraction) / fraction);
  const std::string filled(static_cast<std::size_t>(fraction * bar_width), '#');
  // A line has no room for both.
  const auto bar = columns_ && state_.empty() ? fmt::format(" [{:.<{}}]", filled, bar_width) : ":";
  show(fmt::format("{}{} {:.0f} %, about {} left", state_, bar, 100 * fraction, left));
}

void ProgressDisplay::warn(const std::string& message) {
  erase();
  stream_ << "warning: " << util::printable(message) << '\n' << std::flush;
}

void ProgressDisplay::show(const std::string& status) {
  shown_ = now_();
  if (!columns_) {
    stream_ << activity_ << status << '\n' << std::flush;
    return;
  }
  // A line that wraps could not be erased.
  const std::size_t width = std::max(*columns_ - 1, 0);
  const auto line = activity_.substr(0, width - std::min(width, status.size())) + status;
  erase();
  stream_ << line.substr(0, width) << std::flush;
}

void ProgressDisplay::erase() {
  if (columns_) stream_ << "\r\x1b[K" << std::flush;
}

}  // namespace upgate::dashboards
