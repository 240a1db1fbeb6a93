#pragma once
#include <string>
#include <string_view>

#include "util/aliases.hpp"

// Hashes and random secrets.
namespace upgate::util {

// SHA-256 in lower-case hexadecimal.
[[nodiscard]] std::string sha256(std::string_view bytes);
// Throws std::system_error if the file cannot be read.
[[nodiscard]] std::string sha256_of_file(const fs::path& file);
// SHA-256 in Base64, the form that a content security policy uses.
[[nodiscard]] std::string sha256_base64(std::string_view bytes);
// The first 12 digits of the SHA-256, for names and ids.
[[nodiscard]] std::string short_digest(std::string_view bytes);

// 192 bits that nobody can guess, in hexadecimal.
[[nodiscard]] std::string random_secret();

[[nodiscard]] std::string base64(const std::string& bytes);

}  // namespace upgate::util
