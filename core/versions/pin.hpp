#pragma once
#include <string>
#include <vector>

#include "core/protocol/job.hpp"

namespace upgate::core {

// One place where a repository names the oneDNN that it ships.
struct Pin {
  std::string file;  // from the repository's root; a nested submodule has its whole path
  std::string name;  // of the submodule, Bazel repository or CMake variable
  std::string spec;  // empty if it cannot be read
  std::string acl;
  Patches patches;
  std::string problem;               // why it cannot be built as it is written
  std::string architecture;          // empty: any
  std::vector<std::string> targets;  // from its [[pin]]
  std::vector<std::string>
      unapplied;  // what its own build does to the sources, and upgate does not

  // The same for pins that build the same library, wherever they stand.
  [[nodiscard]] std::string digest() const;
  // Such as "git:v3.7.2, 2 patches, ACL v24.11.1".
  [[nodiscard]] std::string text() const;
};

// A pin that differs between two commits. The baseline of a new one has no file.
using Move = Sides<Pin>;

struct PinChanges {
  std::vector<Move> moved;
  std::vector<Pin> kept, removed;
};

[[nodiscard]] inline std::string digest_of(const Move& move) {
  return move.baseline.digest() + move.candidate.digest();
}

// Why the two cannot be compared; empty if they can.
[[nodiscard]] std::string obstacle_of(const Move& move);

[[nodiscard]] bool suits(const Pin& pin, const Target& target);
// Its own targets, else those of `usual` that suit its architecture, else that architecture's.
[[nodiscard]] std::vector<std::string> targets_for(const Pin& pin,
                                                   const std::vector<std::string>& usual,
                                                   const std::vector<Target>& defined);

}  // namespace upgate::core
