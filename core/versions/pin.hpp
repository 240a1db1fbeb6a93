#pragma once
#include <string>
#include <vector>

#include "core/protocol/job.hpp"

// The oneDNN versions that a framework's repository pins, and how a change moves them.
namespace upgate::core {

// One place where a repository names the oneDNN that it ships.
struct Pin {
  std::string file;  // relative to the repository's root, also for a nested submodule
  std::string name;  // of the submodule, Bazel repository or CMake variable
  std::string spec;  // empty if the pin cannot be read
  std::string acl;
  Patches patches;
  std::string problem;       // why the pin cannot be built as written
  std::string architecture;  // empty: any
  Strings targets;           // from the matching [[pin]] table
  // Changes that the repository's build makes to the sources, and that upgate does not make.
  Strings unapplied;
  Strings options;   // see build_options.hpp; sorted
  Strings defaults;  // those of the options that no file states, and the framework usually has

  // Pins that build the same library have the same digest, whichever files they are in.
  [[nodiscard]] std::string digest() const;
  // Such as "git:v3.7.2, 2 patches, ACL v24.11.1, DNNL_CPU_RUNTIME=THREADPOOL".
  [[nodiscard]] std::string text() const;
};

// A pin that differs between two commits. If the pin is new, the baseline's `file` is empty.
using Move = Sides<Pin>;

struct PinChanges {
  std::vector<Move> moved;
  std::vector<Pin> kept, removed;
};

[[nodiscard]] inline std::string digest_of(const Move& move) {
  return move.baseline.digest() + move.candidate.digest();
}

// Why the baseline and the candidate cannot be compared; empty if they can.
[[nodiscard]] std::string obstacle_of(const Move& move);

// Whether the pin applies to the target's architecture.
[[nodiscard]] bool suits(const Pin& pin, const Target& target);
// The targets on which to validate a pin: the pin's own list, else the `usual` targets that suit
// it, else the built-in target of its architecture.
[[nodiscard]] Strings targets_for(const Pin& pin, const Strings& usual,
                                  const std::vector<Target>& defined);
// The same for a move, which is also run on AArch64 if it moves ACL.
[[nodiscard]] Strings targets_for(const Move& move, const Strings& usual,
                                  const std::vector<Target>& defined);

}  // namespace upgate::core
