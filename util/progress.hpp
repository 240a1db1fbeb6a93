#pragma once
#include <string>

namespace upgate::util {

// Where long work says how far it is. This base class ignores everything.
class Progress {
 public:
  virtual ~Progress() = default;

  // Starts an activity, and ends the one before.
  virtual void begin(const std::string& /*activity*/) {}
  // The share of the current activity that is done, from 0 to 1.
  virtual void advance(double /*fraction*/) {}
  // Something the user should still be able to read afterwards.
  virtual void warn(const std::string& /*message*/) {}
};

}  // namespace upgate::util
