#pragma once
#include <string>
#include <string_view>

#include "util/aliases.hpp"

// Parses the names that users give to versions of oneDNN and of the Arm Compute Library.
namespace upgate::core {

inline constexpr auto upstream_url = "https://github.com/uxlfoundation/oneDNN.git";

enum class Source { git, debian, conda, prefix };

// How a user names a version of oneDNN.
struct Spec {
  Source source{};
  std::string name;  // the ref, suite, version or folder
  std::string url;   // git only; empty for upstream

  // Only a `git:` spec has these three.
  Strings cmake_options;  // NAME=VALUE
  Strings patches;        // paths, applied in order
  std::string acl;        // the Arm Compute Library, as REF or URL#REF

  std::string architecture;  // empty: this machine's
  Strings acl_patches;
  std::string threading;  // conda only: "tbb" or "threadpool"; empty for OpenMP

  // The full form, such as "git:v3.7.2", without any credentials in the URL.
  [[nodiscard]] std::string text() const;
};

// A name without a source means a folder if that folder exists, else a tag or commit. Throws an
// InputError that lists the valid forms.
[[nodiscard]] Spec parse_spec(std::string_view typed);

// "git:A..B", "git:URL#A..B" and "v3.6..v3.7" each become two specs. The specs are not validated.
[[nodiscard]] Strings expand_ranges(const Strings& typed);
inline constexpr std::size_t most_listed_versions = 64;

// The repository and ref of an Arm Compute Library version (REF or URL#REF). Throws InputError.
[[nodiscard]] Spec parse_acl(const std::string& typed);

// Returns the option as NAME=VALUE, without any leading -D or :TYPE. Throws InputError.
[[nodiscard]] std::string cmake_option(const std::string& typed);

// True for 7 to 64 hexadecimal digits.
[[nodiscard]] bool looks_like_commit(std::string_view ref);

}  // namespace upgate::core
