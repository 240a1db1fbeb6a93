#include "system/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <system_error>

#include "system/descriptor.hpp"

namespace upgate::system {
namespace {

// Less than this counts as full, since a failed program may have removed what it wrote.
constexpr std::uintmax_t least_room = 64'000'000;

std::system_error failure(const std::string& action, const fs::path& file, int code = errno) {
  return {code, std::generic_category(), action + file.string()};
}

void put(const fs::path& file, std::string_view contents, std::ios::openmode mode) {
  std::ofstream stream(file, mode);
  if (!(stream << contents << std::flush)) throw failure("cannot write ", file);
}

}  // namespace

std::string read_file(const fs::path& file, std::uintmax_t from) {
  std::ifstream stream(file);
  if (from > 0) stream.seekg(static_cast<std::streamoff>(from));
  if (!stream) throw failure("cannot read ", file);
  std::ostringstream contents;
  contents << stream.rdbuf();
  return std::move(contents).str();
}

// Reserves the space, and then writes in place. A rename would break links, pipes and mounts.
void write_file(const fs::path& file, std::string_view contents) {
  const bool is_new = !fs::exists(fs::symlink_status(file));
  if (!is_new && !fs::is_regular_file(file)) return put(file, contents, std::ios::trunc);
  const auto opened = Descriptor::append_to(file);
  const bool is_reserved =
      fallocate(opened.number(), FALLOC_FL_KEEP_SIZE, 0, std::ssize(contents)) == 0;
  if (const int code = errno; !is_reserved && (code == ENOSPC || code == EDQUOT)) {
    if (is_new) fs::remove(file);
    throw failure("cannot write ", file, code);
  }
  put(file, contents, std::ios::in);
  fs::resize_file(file, contents.size());
}

void throw_if_disk_full(const fs::path& folder) {
  if (const auto room = fs::space(folder).available; room < least_room)
    throw failure(fmt::format("only {} MB are free for ", room / 1'000'000), folder, ENOSPC);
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
  if (!fs::is_directory(folder)) throw failure("cannot make ", folder, error);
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
