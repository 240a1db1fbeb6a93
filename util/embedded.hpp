#pragma once
#include <span>
#include <string_view>

namespace upgate::util {

// A file of the repository that ships inside the binary; see cmake/embed.cmake.
struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

}  // namespace upgate::util
