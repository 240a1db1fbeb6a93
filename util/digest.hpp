#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace upgate::util {

// SHA-256 in lower-case hexadecimal.
[[nodiscard]] std::string sha256(std::string_view bytes);
// Throws std::system_error if the file cannot be read.
[[nodiscard]] std::string sha256_of_file(const std::filesystem::path& file);
// In Base64, as a content security policy wants it.
[[nodiscard]] std::string sha256_base64(std::string_view bytes);
// The first 12 digits, for names and ids.
[[nodiscard]] std::string short_digest(std::string_view bytes);

// 192 bits that nobody can guess, in hexadecimal.
[[nodiscard]] std::string random_secret();

}  // namespace upgate::util
