#pragma once
#include "system/child.hpp"

namespace upgate::system {

// The command that runs git in `folder`, whatever repository upgate was started from.
[[nodiscard]] Invocation git(const fs::path& folder, const Strings& arguments);

// A killed git leaves its lock files behind. The caller must know that no git is using them.
void remove_stale_git_locks(const fs::path& repository);

}  // namespace upgate::system
