#pragma once
#include <stdexcept>
#include <string>

// The exceptions for bad input.
namespace upgate::util {

// The user's input cannot be used. The message names the input, the cause and the next step.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A case's line cannot be used.
struct CaseError : InputError {
  CaseError(const std::string& message, std::string why)
      : InputError(message), cause(std::move(why)) {}
  std::string cause;  // the message without the line
};

}  // namespace upgate::util
