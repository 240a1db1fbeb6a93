#pragma once
#include <string>

#include "util/aliases.hpp"

// Detects damage in the cache, which must never pass for a version that crashes or does not build.
// A cached file is sealed with its digest, and used only while the digest matches.
namespace upgate::installs {

// The digest of a file, or of a folder's names, links and files. Empty if any is unreadable.
[[nodiscard]] std::string digest_of(const fs::path& path);

// Writes the digest to PATH.seal.
void seal(const fs::path& path);
[[nodiscard]] bool is_sealed(const fs::path& path);

}  // namespace upgate::installs
