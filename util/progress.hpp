#pragma once
#include <string>

namespace upgate::util {

// Receives the progress of a long operation. This base class ignores everything.
class Progress {
 public:
  virtual ~Progress() = default;

  // Starts an activity, and ends the previous activity.
  virtual void begin(const std::string& /*activity*/) {}
  // The share of the current activity that is done, from 0 to 1.
  virtual void advance(double /*fraction*/) {}
  // What the current activity has achieved so far. It is shown with the next advance.
  virtual void describe(const std::string& /*state*/) {}
  // Shows a message that stays visible after the progress display is gone.
  virtual void warn(const std::string& /*message*/) {}
};

}  // namespace upgate::util
