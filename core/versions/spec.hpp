#pragma once
#include <string>
#include <string_view>

#include "util/aliases.hpp"

// Parses the names that users give to versions of oneDNN and of the Arm Compute Library.
namespace upgate::core {

inline constexpr auto upstream_url = "https://github.com/uxlfoundation/oneDNN.git";

enum class Source { git, debian, conda, prefix, pypi, env };

// How a user names a version of oneDNN.
struct Spec {
  Source source{};
  std::string name;  // the ref, suite, version, NAME==VERSION or folder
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
  // pypi only: the NAME of NAME==VERSION.
  [[nodiscard]] std::string package() const { return name.substr(0, name.find('=')); }
  // Whether it names a framework with oneDNN inside, which only a command can run.
  [[nodiscard]] bool is_environment() const;
  // Whether it names a folder of this machine, which a server never takes.
  [[nodiscard]] bool is_folder() const { return source == Source::prefix || source == Source::env; }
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

// Returns a requirement for pip, such as "numpy>=2". Throws InputError for an option, a path or a
// URL.
[[nodiscard]] std::string requirement(const std::string& typed);

// True for 7 to 64 hexadecimal digits.
[[nodiscard]] bool looks_like_commit(std::string_view ref);

}  // namespace upgate::core
