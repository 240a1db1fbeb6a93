#pragma once
#include <functional>
#include <string>

#include "system/child.hpp"
#include "util/error.hpp"

// Runs a command to its end, and collects its output.
namespace upgate::system {

struct Output {
  Exit exit;
  std::string out;  // the first 16 MiB of each
  std::string err;
};

// `on_line` sees each line of the standard output as it comes.
Output run(const Invocation& command, const std::function<void(const std::string&)>& on_line = {});

struct TooMuchOutput : util::Error {
  using Error::Error;
};

// Keeps the standard output byte for byte, whereas `run` gives whole lines. Throws TooMuchOutput if
// the output is over 16 MiB.
Output run_exactly(const Invocation& command);

// As `run`, for a command that is expected to work. Returns the standard output without the last
// newline, or throws std::runtime_error with the command's error output.
std::string run_checked(const Invocation& command);

}  // namespace upgate::system
