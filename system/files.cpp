#include "system/files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <system_error>

namespace upgate::system {
namespace fs = std::filesystem;
namespace {

void check(const std::ios& stream, const char* action, const fs::path& file) {
  if (!stream) throw std::system_error(errno, std::generic_category(), action + file.string());
}

void put(const fs::path& file, std::string_view contents, std::ios::openmode mode) {
  std::ofstream stream(file, mode);
  stream << contents << std::flush;
  check(stream, "cannot write ", file);
}

}  // namespace

std::string read_file(const fs::path& file, std::uintmax_t from) {
  std::ifstream stream(file);
  if (from > 0) stream.seekg(static_cast<std::streamoff>(from));
  check(stream, "cannot read ", file);
  std::ostringstream contents;
  contents << stream.rdbuf();
  return std::move(contents).str();
}

void write_file(const fs::path& file, std::string_view contents) {
  put(file, contents, std::ios::trunc);
}

void append_file(const fs::path& file, std::string_view contents) {
  put(file, contents, std::ios::app);
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  if (!fs::is_directory(folder)) return {};
  std::vector<fs::path> entries(fs::directory_iterator(folder), {});
  std::ranges::sort(entries);
  return entries;
}

void make_private_folder(const fs::path& folder) {
  // The name may end in a slash or not.
  fs::create_directories(fs::absolute(folder / "").parent_path().parent_path());
  if (mkdir(folder.c_str(), S_IRWXU) == 0) return;
  const int error = errno;
  if (!fs::is_directory(folder))
    throw std::system_error(error, std::generic_category(), "cannot make " + folder.string());
}

void reset_folder(const fs::path& folder) {
  fs::remove_all(folder);
  fs::create_directories(folder);
}

std::uintmax_t folder_size(const fs::path& folder) {
  std::uintmax_t total = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    if (entry->is_symlink(error)) continue;
    const auto size = entry->file_size(error);
    if (!error) total += size;
  }
  return total;
}

ScratchFolder::ScratchFolder(fs::path path) : path_(std::move(path)) { reset_folder(path_); }

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace upgate::system
