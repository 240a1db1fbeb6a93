#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Each function throws std::system_error, naming the file, when it fails.
namespace upgate::system {

[[nodiscard]] std::string read_file(const std::filesystem::path& file, std::uintmax_t from = 0);
// On a full disk, the file stays as it was.
void write_file(const std::filesystem::path& file, std::string_view contents);
void append_file(const std::filesystem::path& file, std::string_view contents);

// For after a program has failed, since few of them say that a full disk was the cause. Throws if
// the folder's disk is full, or nearly.
void throw_if_disk_full(const std::filesystem::path& folder);

// Sorted; empty if there is no such folder.
[[nodiscard]] std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);
// One that is new is its owner's alone from the start; one that exists stays as it is.
void make_private_folder(const std::filesystem::path& folder);
// Leaves the folder there and empty.
void reset_folder(const std::filesystem::path& folder);
// Bytes in regular files. Files that vanish meanwhile count as none.
[[nodiscard]] std::uintmax_t folder_size(const std::filesystem::path& folder);

// A folder that starts empty and is removed with this object.
class ScratchFolder {
 public:
  explicit ScratchFolder(std::filesystem::path path);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace upgate::system
