#pragma once
#include <string>
#include <vector>

#include "util/aliases.hpp"

// Reads and applies the patches of a git: build.
namespace upgate::installs {

struct Patch {
  std::string name;
  std::string text;  // the same for the same change, however the file was saved
};

// Throws InputError if the file is missing, over 64 MiB, or holds no diff.
[[nodiscard]] Patch read_patch(const fs::path& file);

// Applies the patches to a checkout, and logs to work/build.log. Throws BuildError.
void apply_patches(const std::vector<Patch>& patches, const fs::path& source, const fs::path& work);

}  // namespace upgate::installs
