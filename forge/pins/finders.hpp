#pragma once
#include <functional>

#include "core/config/upgrades.hpp"
#include "core/versions/pin.hpp"
#include "forge/pins/clone.hpp"

// One function, and one file, for each way of pinning. Each throws GitError, and InputError for a
// file that is past a limit.
namespace upgate::forge {

inline constexpr std::size_t most_pins = 100;

// Where a submodule's commits may be fetched from, to see whether it holds oneDNN itself.
struct FetchPolicy {
  fs::path scratch;
  std::string url;  // the repository's own, to resolve relative URLs
  // Returns the URL to fetch, or nothing to forbid the fetch. A submodule is expected to hold
  // oneDNN if it is ideep, or if a [[pin]] names a file inside it.
  std::function<std::string(const std::string& url, bool is_expected)> permit;
  bool will_retry = false;  // if so, a failed fetch of an expected submodule throws
};

// Allows only the repository's own host and github.com. A repository chooses its submodules' URLs,
// so they must not lead into the server's network.
[[nodiscard]] FetchPolicy server_fetch_policy(const fs::path& scratch, const std::string& clone_url,
                                              bool will_retry);

[[nodiscard]] std::vector<core::Pin> bazel_pins(const Clone& clone, const std::string& commit);

// What a repository's CMake files say for one architecture.
struct CMakeBuild {
  std::vector<core::Pin> pins;  // each with the options of its own file
  Strings options;              // of the files without a pin, which build a submodule
  std::string acl;
};
[[nodiscard]] CMakeBuild read_cmake(const std::map<std::string, std::string>& files,
                                    const std::string& architecture);
// The ACL that a script such as install_acl.sh downloads; empty if there is none.
[[nodiscard]] std::string acl_in_scripts(const Clone& clone, const std::string& commit);

[[nodiscard]] std::vector<core::Pin> pattern_pins(const Clone& clone, const std::string& commit,
                                                  const core::PinRule& rule);
// Looks inside the submodules that are expected to hold oneDNN, whose options or ACL may move
// without them, and inside those that differ in the commit `other`.
[[nodiscard]] std::vector<core::Pin> submodule_pins(const Clone& clone, const std::string& commit,
                                                    const std::string& other,
                                                    const std::vector<core::PinRule>& rules,
                                                    const FetchPolicy& fetch_policy);

// The files that name oneDNN or ACL, each with its text.
[[nodiscard]] std::map<std::string, std::string> files_naming(const Clone& clone,
                                                              const std::string& commit,
                                                              const Strings& globs);

}  // namespace upgate::forge
