#include "runners/worker/runtime.hpp"

#include <link.h>

#include <algorithm>
#include <array>

#include "core/versions/release.hpp"
#include "system/environment.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

using Folders = std::vector<fs::path>;
using Version = std::vector<int>;

// All libraries of a group come from one provider. The first library gives the group's version.
constexpr std::array glibc_names{"libc.so.6",  "libm.so.6",  "libmvec.so.1",   "libpthread.so.0",
                                 "libdl.so.2", "librt.so.1", "libresolv.so.2", "libutil.so.1"};
constexpr std::array gcc_names{"libstdc++.so.6", "libgcc_s.so.1", "libgomp.so.1"};

std::optional<fs::path> find_in(const Folders& folders, std::string_view name_start) {
  for (const auto& folder : folders) {
    for (const auto& file : system::list_folder(folder)) {
      if (file.filename().string().starts_with(name_start) && fs::exists(file)) return file;
    }
  }
  return std::nullopt;
}

// The folders from which upgate itself got its libraries.
Folders host_folders() {
  Folders folders;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* list) {
        const fs::path file = object->dlpi_name;
        if (file.filename() == glibc_names[0] || file.filename() == gcc_names[0])
          static_cast<Folders*>(list)->push_back(file.parent_path());
        return 0;
      },
      &folders);
  return folders;
}

// The highest of the symbol versions, such as GLIBC_2.36, that a library defines.
Version newest_symbol_version(const fs::path& library, const std::string& prefix) {
  const auto bytes = system::read_file(library);
  Version newest;
  for (auto at = bytes.find(prefix); at != std::string::npos; at = bytes.find(prefix, at + 1)) {
    const auto start = at + prefix.size();
    const auto digits = bytes.substr(start, bytes.find_first_not_of("0123456789.", start) - start);
    newest = std::max(newest, core::numbers_in(digits));
  }
  return newest;
}

// Adds the newest provider's members of the group, and returns that provider.
Folders adopt(Runtime& runtime, const std::vector<Folders>& providers,
              std::span<const char* const> names, const std::string& version_prefix) {
  Folders best;
  Version best_version;
  for (const auto& folders : providers) {
    const auto library = find_in(folders, names[0]);
    auto version = library ? newest_symbol_version(*library, version_prefix) : Version{};
    if (version <= best_version) continue;
    best = folders;
    best_version = std::move(version);
  }
  for (const auto* name : names) {
    if (const auto library = find_in(best, name)) runtime.libraries[name] = *library;
  }
  return best;
}

}  // namespace

Runtime choose_runtime(const std::vector<installs::Tree>& trees, const Folders& cross_libraries) {
  // Workers are compiled here, so nothing older than the host's will do.
  std::vector<Folders> providers{cross_libraries.empty() ? host_folders() : cross_libraries};
  for (const auto& tree : trees) providers.push_back(tree.library_folders);

  Runtime runtime;
  adopt(runtime, providers, gcc_names, "GLIBCXX_");
  const auto loader = find_in(adopt(runtime, providers, glibc_names, "GLIBC_"), "ld-linux");
  if (!loader) throw std::runtime_error("cannot find glibc's loader beside its libc.so.6.");
  runtime.loader = *loader;
  const auto replace = [&](std::string_view name, const fs::path& newer) {
    const auto hosts = find_in(providers[0], name);
    if (hosts && !fs::equivalent(*hosts, newer)) runtime.replaced[fs::canonical(*hosts)] = newer;
  };
  replace("ld-linux", *loader);
  for (const auto& [name, file] : runtime.libraries) replace(name, file);
  return runtime;
}

LibraryFolder::LibraryFolder(fs::path folder, const installs::Tree& tree, const Runtime& runtime)
    : folder_(std::move(folder)), loader_(runtime.loader) {
  auto libraries = runtime.libraries;
  for (const auto& own : tree.library_folders) {
    for (const auto& file : system::list_folder(own)) {
      if (util::contains(file.filename().string(), ".so")) libraries.emplace(file.filename(), file);
    }
  }
  for (const auto& [name, file] : libraries) fs::create_symlink(file, folder_.path() / name);
}

system::Invocation LibraryFolder::command(const fs::path& program) const {
  // The folder is named "." since the loader would split its path at a colon. The user's own path
  // follows, for libraries that a prefix: install needs from elsewhere, such as TBB.
  const auto theirs = system::variable("LD_LIBRARY_PATH");
  system::Invocation command{
      .arguments = {loader_, "--library-path", theirs ? ".:" + *theirs : ".", program},
      .inherits_environment = false,
      .directory = folder_.path()};
  // A build for SYCL reaches the CPU through the OpenCL driver that came with it.
  if (const auto driver = folder_.path() / "libintelocl.so"; fs::exists(driver))
    command.environment["OCL_ICD_FILENAMES"] = fs::canonical(driver);
  return command;
}

}  // namespace upgate::runners
