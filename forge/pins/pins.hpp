#pragma once
#include <span>

#include "forge/pins/finders.hpp"

// Which oneDNN a repository ships, and what a change does to that. Everything here throws GitError
// and InputError.
namespace upgate::forge {

// A pin that only changes its file, its name or the way it is written has not moved.
[[nodiscard]] core::PinChanges find_moves(const Clone& clone,
                                          const core::Sides<std::string>& commits,
                                          const std::vector<core::PinRule>& rules,
                                          const FetchPolicy& fetch_policy);

[[nodiscard]] std::vector<core::Pin> find_pins(const Clone& clone, const std::string& commit,
                                               const std::vector<core::PinRule>& rules,
                                               const FetchPolicy& fetch_policy);

// Throws InputError if a pattern finds nothing in either commit, since it could never catch a move.
void check_patterns(const Clone& clone, const core::Sides<std::string>& commits,
                    std::span<const core::PinRule> rules);

// Empty unless the last pin is gone, which may hide an upgrade in a form that upgate cannot read.
[[nodiscard]] std::string lost_pin_problem(const core::PinChanges& changes);

// The commit's upgate.toml; empty if it has none.
[[nodiscard]] std::string config_at(const Clone& clone, const std::string& commit);

}  // namespace upgate::forge
