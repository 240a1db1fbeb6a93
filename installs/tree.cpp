#include "installs/tree.hpp"

#include <elf.h>

#include <fstream>

#include "core/config/target.hpp"
#include "core/versions/build_options.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
using util::InputError;
namespace {

std::vector<fs::path> library_folders(const fs::path& root, const std::string& architecture) {
  std::vector<fs::path> folders;
  const auto multiarch = "lib/" + architecture + "-linux-gnu";
  for (const auto& base : {root, root / "usr"}) {
    for (const auto& folder : {base / multiarch, base / "lib64", base / "lib"}) {
      if (fs::is_directory(folder)) folders.push_back(folder);
    }
  }
  return folders;
}

fs::path find_include(const fs::path& root) {
  if (!fs::is_directory(root)) throw InputError("there is no such folder.");
  for (const auto& include : {root / "include", root / "usr/include"}) {
    if (fs::exists(include / "dnnl.h") || fs::exists(include / "mkldnn.h")) return include;
  }
  throw InputError("it has no oneDNN headers (include/dnnl.h or mkldnn.h).");
}

// Checked here, since the linker's error would look like a failed build.
void check_architecture(const fs::path& library, const std::string& wanted) {
  Elf64_Ehdr header{};
  std::ifstream(library).read(reinterpret_cast<char*>(&header), sizeof header);
  const std::string found = header.e_machine == EM_X86_64    ? core::x86_64
                            : header.e_machine == EM_AARCH64 ? core::aarch64
                                                             : wanted;
  if (found != wanted)
    throw InputError("its library is for {}, and the target is {}. Check --target.", found, wanted);
}

}  // namespace

Tree find_tree(const fs::path& root, const std::string& architecture) {
  const auto wanted = architecture.empty() ? system::architecture() : architecture;
  Tree tree{.include = find_include(root), .library_folders = library_folders(root, wanted)};
  if (!fs::exists(tree.include / "dnnl.h")) tree.name = "mkldnn";
  const auto stem = "lib" + tree.name;
  bool has_static = false;
  for (auto& folder : tree.library_folders) {
    for (const auto& file : system::list_folder(folder)) {
      has_static = has_static || file.filename() == stem + ".a";
      if (file.filename().string().starts_with(stem + ".so") && fs::is_regular_file(file)) {
        tree.library = fs::canonical(file);
        check_architecture(tree.library, wanted);
        std::swap(folder, tree.library_folders.front());
        return tree;
      }
    }
  }
  throw InputError(has_static ? "it has only a static library. Build it with -D" +
                                    util::upper(tree.name) + "_LIBRARY_TYPE=SHARED."
                              : "it has oneDNN's headers but no library (lib/" + stem + ".so).");
}

std::vector<fs::path> headers_of(const Tree& tree) {
  std::vector<fs::path> headers;
  for (const auto& folder : {tree.include, tree.include / "oneapi/dnnl"}) {
    for (const auto& file : system::list_folder(folder)) {
      if (file.filename().string().starts_with(tree.name) && file.extension() == ".h") {
        headers.push_back(file);
      }
    }
  }
  return headers;
}

Strings recorded_options(const Tree& tree) {
  Strings options;
  for (const auto& header : headers_of(tree)) {
    if (header.filename() != "dnnl_config.h") continue;
    const auto text = system::read_file(header);
    util::append(options, core::subset_options(text));
    for (const auto& line : util::split(text, '\n')) {
      const auto parts = util::words(line);
      if (parts.size() < 2 || parts[0] != "#define") continue;
      const auto& name = parts[1];
      const auto value = parts.size() > 2 ? parts[2] : "1";
      if (name == "DNNL_CPU_RUNTIME" || name == "DNNL_GPU_RUNTIME") {
        options.push_back(name + "=" + util::replace_all(value, "DNNL_RUNTIME_", ""));
      } else if (name.starts_with("DNNL_EXPERIMENTAL") && value != "0") {
        options.push_back(name + "=ON");
      }
    }
  }
  return options;
}

}  // namespace upgate::installs
