#pragma once
#include <map>
#include <optional>
#include <string>

#include "util/aliases.hpp"
#include "util/error.hpp"

// Reads and fetches the repositories that pins are found in.
namespace upgate::forge {

// git could not fetch or read something. Trying again may help.
struct GitError : util::Error {
  using Error::Error;
};

// git's settings for one command, such as a header with a token. They travel in the environment,
// where other users cannot read them.
using GitSettings = std::map<std::string, std::string>;

// A git repository on this machine, read by commit and never through its work tree. Everything here
// throws GitError, and InputError for a file of over 16 MiB.
class Clone {
 public:
  explicit Clone(fs::path folder, GitSettings settings = {})
      : folder_(std::move(folder)), settings_(std::move(settings)) {}
  // A bare repository that fetches from `url` only what `filter` lets through, and the rest when
  // it is read.
  [[nodiscard]] static Clone partial(const fs::path& folder, const std::string& url,
                                     const std::string& filter, GitSettings settings = {});

  // Runs git, and returns its standard output.
  std::string git(const Strings& arguments) const;
  // The same, but trimmed, and empty if git fails.
  [[nodiscard]] std::string try_git(const Strings& arguments) const;
  // Only for a partial clone.
  void fetch(const Strings& refspecs, bool with_history) const;
  // Fetches the tip of a branch, or of the default one if `branch` is empty, and gives its commit.
  [[nodiscard]] std::string fetch_branch(const std::string& branch) const;

  // Empty if there is no such ref.
  [[nodiscard]] std::string commit_of(const std::string& ref) const;

  struct Entry {
    std::string type, id;  // "blob", or "commit" for a submodule
  };
  // The entries of the paths that exist in the commit.
  [[nodiscard]] std::map<std::string, Entry> entries(const std::string& commit,
                                                     const Strings& paths) const;
  // Empty if the path is not a regular file.
  [[nodiscard]] std::optional<std::string> read(const std::string& commit,
                                                const std::string& path) const;
  // The files that fit one of the globs, and hold a match of the POSIX expression.
  [[nodiscard]] Strings search(const std::string& commit, const Strings& globs,
                               const std::string& expression) const;

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] const GitSettings& settings() const { return settings_; }

 private:
  fs::path folder_;
  GitSettings settings_;
};

// The parts of what git prints with -z.
[[nodiscard]] Strings records_in(const std::string& output);

}  // namespace upgate::forge
