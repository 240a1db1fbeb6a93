#pragma once
#include <chrono>
#include <functional>
#include <optional>
#include <ostream>
#include <string>

#include "util/progress.hpp"

// The progress line of a long command.
namespace upgate::dashboards {

// Shows progress. A terminal gets one line, which is redrawn and finally erased. Any other stream
// gets a few plain lines.
class ProgressDisplay : public util::Progress {
 public:
  using Clock = std::chrono::steady_clock;

  // `columns` is the terminal's width; empty if the stream is not a terminal.
  ProgressDisplay(std::ostream& stream, std::optional<int> columns,
                  std::function<Clock::time_point()> now = Clock::now);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() override;

  void begin(const std::string& activity) override;
  void advance(double fraction) override;
  void describe(const std::string& state) override { state_ = " (" + state + ")"; }
  void warn(const std::string& message) override;

 private:
  void show(const std::string& status);
  void erase();

  std::ostream& stream_;
  std::optional<int> columns_;
  std::function<Clock::time_point()> now_;
  std::string activity_, state_;
  Clock::time_point began_, shown_;
};

}  // namespace upgate::dashboards
