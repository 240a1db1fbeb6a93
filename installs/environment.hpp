#pragma once
#include <optional>

#include "core/versions/spec.hpp"
#include "installs/cache.hpp"
#include "system/sandbox.hpp"

// An environment: a framework with oneDNN inside, as its users install it.
namespace upgate::installs {

// A cached one is not pruned while this object lives.
struct Environment {
  fs::path root;
  std::string key;  // changes with its contents
  std::string origin;
  Strings packages;  // NAME==VERSION
  std::optional<Claim> claim;

  // Makes it, and the Python that it was made from, readable in the sandbox.
  void show(system::Sandbox& sandbox) const;
};

// For pypi:, installs the wheel and the requirements, unless the cache has them. Throws InputError
// if the wheel does not exist, has no oneDNN or does not import, and as pip_install does.
[[nodiscard]] Environment find_environment(const core::Spec& spec, Strings requirements,
                                           const Cache& cache, util::Progress& progress,
                                           const std::optional<system::Confinement>& confinement);

// Whether oneDNN is linked into the program or library. It goes by the text of the verbose header,
// since frameworks hide the symbols.
[[nodiscard]] bool holds_onednn(const fs::path& file);

}  // namespace upgate::installs
