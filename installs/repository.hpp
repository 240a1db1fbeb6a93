#pragma once
#include <optional>
#include <string>

#include "core/versions/spec.hpp"
#include "installs/cache.hpp"
#include "installs/patch.hpp"

namespace upgate::installs {

// The cache's mirror of the repository that a git: spec names. Other processes wait for the mirror
// while this object lives.
class Repository {
 public:
  Repository(const core::Spec& spec, const Cache& cache, util::Progress& progress);

  // The commit that the spec's ref means now. Throws InputError with the valid refs.
  [[nodiscard]] std::string resolve();
  // The commit that a ref meant when it was last fetched.
  [[nodiscard]] std::optional<std::string> find(const std::string& ref) const;
  // Throws InputError if git cannot read the patch, which is bad input and not a failed build.
  void check_syntax(const Patch& patch) const;
  // The text of the files, joined. A file that the commit lacks is skipped.
  [[nodiscard]] std::string read(const std::string& commit, const Strings& files) const;
  // What git prints, without white space around it; empty if it fails.
  [[nodiscard]] std::string try_git(const Strings& arguments) const;
  // Makes `folder` a checkout that stands alone, so that oneDNN's build can read its commit.
  void check_out(const std::string& commit, const fs::path& folder) const;

 private:
  std::string run_git(const fs::path& folder, const Strings& arguments) const;
  [[nodiscard]] std::string newest(const std::string& refs) const;

  core::Spec spec_;
  std::string url_;
  util::Progress& progress_;
  Claim mirror_;
};

}  // namespace upgate::installs
