#pragma once
#include <functional>
#include <stdexcept>
#include <string>

#include "system/child.hpp"

namespace upgate::system {

struct Output {
  Exit exit;
  std::string out;  // the first 16 MiB of each
  std::string err;
};

// Runs a command to its end. `on_line` sees each line of its standard output as it comes.
Output run(const Invocation& command, const std::function<void(const std::string&)>& on_line = {});

struct TooMuchOutput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Its standard output comes byte for byte, where `run` gives whole lines. Throws TooMuchOutput
// if there is more of it than is kept.
Output run_exactly(const Invocation& command);

// As `run`, for a command that is expected to work: returns its standard output without the last
// newline, or throws std::runtime_error with its complaint.
std::string run_checked(const Invocation& command);

}  // namespace upgate::system
