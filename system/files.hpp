#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "util/aliases.hpp"

// Files and folders. Each function throws std::system_error, naming the file, when it fails.
namespace upgate::system {

[[nodiscard]] std::string read_file(const fs::path& file, std::uintmax_t from = 0);
// On a full disk, the file stays as it was.
void write_file(const fs::path& file, std::string_view contents);
void append_file(const fs::path& file, std::string_view contents);

// Throws if the folder's disk is full, or nearly. Call it after a program has failed, since few
// programs say that a full disk was the cause.
void throw_if_disk_full(const fs::path& folder);

// Sorted; empty if there is no such folder.
[[nodiscard]] std::vector<fs::path> list_folder(const fs::path& folder);
// A new folder is private to its owner from the start. An existing folder stays as it is.
void make_private_folder(const fs::path& folder);
// Creates the folder, or empties it.
void reset_folder(const fs::path& folder);
// Bytes in regular files. Files that vanish meanwhile count as none.
[[nodiscard]] std::uintmax_t folder_size(const fs::path& folder);

// A folder that starts empty and is removed with this object.
class ScratchFolder {
 public:
  explicit ScratchFolder(fs::path path);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace upgate::system
