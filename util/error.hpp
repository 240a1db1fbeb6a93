#pragma once
#include <fmt/core.h>

#include <stdexcept>
#include <string>

namespace upgate::util {

// Takes a message, or a format and its values.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
  template <class First, class... Rest>
  Error(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest)
      : std::runtime_error(
            fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...)) {}
};

// The user's input cannot be used. The message names the input, the cause and the next step.
struct InputError : Error {
  using Error::Error;
};

// A spec names no version. The message says nothing of any workload.
struct VersionError : InputError {
  using InputError::InputError;
};

// A case's line cannot be used.
struct CaseError : InputError {
  CaseError(const std::string& message, std::string why)
      : InputError(message), cause(std::move(why)) {}
  std::string cause;  // the message without the line
};

}  // namespace upgate::util
