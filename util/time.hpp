#pragma once
#include <chrono>

// Durations that can hold fractions of their unit.
namespace upgate::util {

using Nanoseconds = std::chrono::duration<double, std::nano>;
using Milliseconds = std::chrono::duration<double, std::milli>;
using Seconds = std::chrono::duration<double>;

}  // namespace upgate::util
