#pragma once
#include "core/versions/release.hpp"
#include "forge/pins/clone.hpp"

// Answers the branch policy's questions about oneDNN's commits and releases.
namespace upgate::forge {

using core::Version;
using core::version_of_tag;

// Where a spec stands among the releases of its repository.
struct VersionInfo {
  std::string commit;              // empty for a package
  std::string tag;                 // preferably a formal release; empty if untagged
  std::optional<Version> version;  // from the tag, or else from the build file
  bool is_branch = false;

  [[nodiscard]] bool is_release() const { return !tag.empty() && version && version->is_formal; }
};

// Keeps commits and tags, without their files, in a folder that nothing else may use. It fetches
// each repository once. Everything here throws GitError.
class CommitHistory {
 public:
  explicit CommitHistory(const fs::path& folder, GitSettings settings = {})
      : clone_(folder, std::move(settings)) {}

  [[nodiscard]] VersionInfo info_of(const std::string& spec);
  // The lowest formal release that has the spec's commit; empty if there is none yet.
  [[nodiscard]] std::string first_release_with(const std::string& spec);
  // The commits of the old spec that the new spec lacks, even as a cherry-pick or a backport.
  // Newest first, each as its short id and its subject.
  [[nodiscard]] Strings dropped(const std::string& old_spec, const std::string& new_spec);
  [[nodiscard]] bool contains(const std::string& spec, const std::string& ancestor_spec);
  // Whether the spec descends from a release, or a release candidate, of its own series. No commit
  // on the main branch does.
  [[nodiscard]] bool follows_release(const std::string& spec);

 private:
  // In seconds since 1970.
  std::int64_t backport_cutoff(const std::string& old_spec, const std::string& new_spec);
  // Returns the prefix of the repository's refs in the clone.
  std::string fetch(const std::string& url);
  [[nodiscard]] std::vector<std::pair<Version, std::string>> tags(const std::string& refs,
                                                                  const std::string& filter) const;

  Clone clone_;
  std::map<std::string, std::string> failures_;  // by URL; empty where it was fetched
  std::map<std::string, VersionInfo> infos_;
};

}  // namespace upgate::forge
