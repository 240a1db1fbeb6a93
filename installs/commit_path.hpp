#pragma once
#include <string>
#include <vector>

#include "core/report/search.hpp"
#include "installs/repository.hpp"

// The path from one commit of a repository to another. Releases are made on branches of their own,
// so the path may lead back along one branch before it leads forward along the other.
namespace upgate::installs {

// A version on the path, and the one commit by which it differs from the version before.
struct CommitStep {
  std::string to;
  core::Commit change;
};

// The path ends with `to`, and follows first parents where it can. Empty if the two commits are the
// same, or share no history.
[[nodiscard]] std::vector<CommitStep> path_between(const Repository& repository,
                                                   const std::string& from, const std::string& to);

// The tags of the formal releases after `from` and before `to`, oldest first.
[[nodiscard]] Strings releases_between(const Repository& repository, const std::string& from,
                                       const std::string& to);

// The commit's tag, if it is a formal release; otherwise empty.
[[nodiscard]] std::string release_at(const Repository& repository, const std::string& commit);

}  // namespace upgate::installs
