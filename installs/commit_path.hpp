#pragma once
#include <string>
#include <vector>

#include "core/report/search.hpp"
#include "installs/repository.hpp"

// The way from one commit of a repository to another. Releases are made on branches of their own,
// so it may lead back along one branch before it leads forward along the other.
namespace upgate::installs {

// A version on the way, and the one commit by which it differs from the version before.
struct CommitStep {
  std::string to;
  core::Commit change;
};

// It ends with `to`, and follows first parents where it can. Empty if the two are one commit, or
// share no history.
[[nodiscard]] std::vector<CommitStep> path_between(const Repository& repository,
                                                   const std::string& from, const std::string& to);

// The tags of the formal releases that come after the one and before the other, oldest first.
[[nodiscard]] std::vector<std::string> releases_between(const Repository& repository,
                                                        const std::string& from,
                                                        const std::string& to);

// The tag of a formal release; empty if the commit is none.
[[nodiscard]] std::string release_at(const Repository& repository, const std::string& commit);

}  // namespace upgate::installs
