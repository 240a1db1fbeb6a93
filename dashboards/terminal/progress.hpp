#pragma once
#include <chrono>
#include <functional>
#include <optional>
#include <ostream>
#include <string>

#include "util/progress.hpp"

namespace upgate::dashboards {

// On a terminal, one line that is redrawn and in the end erased. Elsewhere, plain lines, and few.
class ProgressDisplay : public util::Progress {
 public:
  using Clock = std::chrono::steady_clock;

  // `columns` is the terminal's width, and empty if the stream is no terminal.
  ProgressDisplay(std::ostream& stream, std::optional<int> columns,
                  std::function<Clock::time_point()> now = Clock::now);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() override;

  void begin(const std::string& activity) override;
  void advance(double fraction) override;
  void warn(const std::string& message) override;

 private:
  void show(const std::string& status);
  void erase();

  std::ostream& stream_;
  std::optional<int> columns_;
  std::function<Clock::time_point()> now_;
  std::string activity_;
  Clock::time_point began_, shown_;
};

}  // namespace upgate::dashboards
