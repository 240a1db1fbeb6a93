#pragma once
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "installs/cache.hpp"
#include "installs/tree.hpp"

// An install, and how it enters and is found in the cache.
namespace upgate::installs {

// What the cache knows about an install.
struct Manifest {
  std::string spec;    // the spec that it was first made for
  std::string origin;  // a package and its version, a commit, or a folder
  Strings options;     // what it was built with, where we built it
  // Everything that could make two installs differ. The cache key is its digest.
  std::map<std::string, std::string> identity;
  std::string external_root;  // set if the tree is the user's and stays where it is
  std::string sha256;         // of the library
  Strings remedies;           // what an old release needed to build, each with its reason
  std::string architecture;   // empty: this machine's
  std::string tree_digest;    // empty if the tree is the user's
};

// The headers and library of one spec. It is not pruned while this object lives.
struct Install {
  std::string key;
  Manifest manifest;
  Tree tree;
  Claim claim;
};

// Fills `root` with an installed tree. Whatever is left in `work` is there again on the next try.
using Maker = std::function<void(const fs::path& work, const fs::path& root)>;

// Returns the cached install with this identity, and makes it first if it is absent or damaged.
// It enters the cache by one rename, and only one process makes it.
[[nodiscard]] Install find_or_make(const Cache& cache, Manifest manifest, const Maker& make,
                                   util::Progress& progress);

// Empty if the install is absent or damaged.
[[nodiscard]] std::optional<Install> find_install(const Cache& cache, const std::string& key,
                                                  util::Progress& progress);

// The check does not count as a use of the item.
[[nodiscard]] bool is_damaged(const Item& install);

// `folder` is that of an install or of an unfinished build.
[[nodiscard]] std::optional<Manifest> read_manifest(const fs::path& folder);
void write_manifest(const fs::path& folder, const Manifest& manifest);

}  // namespace upgate::installs
