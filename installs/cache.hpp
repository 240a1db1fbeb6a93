#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "system/lock.hpp"
#include "util/progress.hpp"

// The cache on disk, and the locks that let processes share it.
namespace upgate::installs {

// The cache's folders. Everything in it is an item: a folder in one area, with a lock of its own.
enum class Area {
  installs,      // complete installs
  builds,        // installs being made; an interrupted or failed build waits here
  downloads,     // package managers' state, and which install a package spec last meant
  repositories,  // git mirrors
  ccache,
  traces,        // one folder for each comparison
  searches,      // what an unfinished bisect or recommend has found
  environments,  // frameworks' wheels, each with its requirements
  reports,       // the last reports of each working folder
};

// While a claim lives, its item is not pruned. The folder need not exist.
struct Claim {
  fs::path folder;
  system::FileLock lock;
};

struct Item {
  Area area{};
  std::string name;
  fs::path folder;
  fs::file_time_type last_used;
};

// Safe to share between processes.
class Cache {
 public:
  // Creates the folder. Throws InputError if it cannot be written.
  explicit Cache(const fs::path& root);

  // $UPGATE_CACHE, else $XDG_CACHE_HOME/upgate, else ~/.cache/upgate.
  [[nodiscard]] static fs::path default_root();
  [[nodiscard]] const fs::path& root() const { return root_; }

  // Waits for other processes' claims where they conflict, and marks the item as used.
  [[nodiscard]] Claim claim(Area area, const std::string& name, system::FileLock::Mode mode,
                            util::Progress& progress) const;

  [[nodiscard]] std::vector<Item> items() const;
  // False if another process is using the item.
  [[nodiscard]] bool remove(const Item& item) const;

 private:
  [[nodiscard]] fs::path locks(Area area) const;
  fs::path root_;
};

[[nodiscard]] const char* name_of(Area area);

// The error's message, with a remedy if the disk is full or a part of the cache is not writable.
[[nodiscard]] std::string with_remedy(const std::exception& error);

// Hold this around heavy work, so that it never overlaps a timing.
[[nodiscard]] system::FileLock share_machine(util::Progress& progress);
// Waits until nothing heavy runs, and keeps it so, for a timing.
[[nodiscard]] system::FileLock take_machine(util::Progress& progress);

}  // namespace upgate::installs
