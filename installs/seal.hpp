#pragma once
#include <filesystem>
#include <string>

// Damage in the cache must never pass for a version that crashes or does not build. So what is kept
// there is sealed with a digest, and used only while that holds.
namespace upgate::installs {

// Of a file, or of the names, links and files in a folder. Empty if any of it cannot be read.
[[nodiscard]] std::string digest_of(const std::filesystem::path& path);

// Writes the digest beside it.
void seal(const std::filesystem::path& path);
[[nodiscard]] bool is_sealed(const std::filesystem::path& path);

}  // namespace upgate::installs
