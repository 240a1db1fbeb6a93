#include "installs/seal.hpp"

#include <fstream>

#include "system/files.hpp"
#include "util/digest.hpp"

namespace upgate::installs {
namespace {

std::string contents_of(const fs::path& path) {
  if (fs::is_symlink(path)) return "link " + fs::read_symlink(path).string();
  if (fs::is_regular_file(path)) return "file " + util::sha256_of_file(path);
  std::string entries;
  for (const auto& entry : system::list_folder(path))
    entries += entry.filename().string() + '\0' + contents_of(entry) + '\0';
  return "folder " + util::sha256(entries);
}

fs::path seal_of(fs::path path) { return path += ".seal"; }

}  // namespace

std::string digest_of(const fs::path& path) {
  try {
    return fs::exists(path) ? util::sha256(contents_of(path)) : "";
  } catch (const std::system_error&) {
    return {};
  }
}

void seal(const fs::path& path) { system::write_file(seal_of(path), digest_of(path)); }

bool is_sealed(const fs::path& path) {
  std::string digest;
  return std::ifstream(seal_of(path)) >> digest && digest == digest_of(path);
}

}  // namespace upgate::installs
