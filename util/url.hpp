#pragma once
#include <string>

// Text as a part of a URL.
namespace upgate::util {

[[nodiscard]] std::string percent_encoded(const std::string& text);
[[nodiscard]] std::string percent_decoded(const std::string& text);

}  // namespace upgate::util
