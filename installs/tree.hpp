#pragma once
#include <string>
#include <vector>

#include "util/aliases.hpp"

namespace upgate::installs {

// Where oneDNN's files are in an installed tree.
struct Tree {
  fs::path include;
  fs::path library;                       // with links resolved
  std::vector<fs::path> library_folders;  // the library's own folder first
  // The name of its header and library, and the prefix of its symbols; "mkldnn" up to 1.0.
  std::string name = "dnnl";
};

// Throws InputError with what is missing, worded to follow "cannot use SPEC: ". An empty
// architecture means this machine's.
[[nodiscard]] Tree find_tree(const fs::path& root, const std::string& architecture = {});

// oneDNN's headers in the tree, sorted.
[[nodiscard]] std::vector<fs::path> headers_of(const Tree& tree);

// The build options that the tree's dnnl_config.h records, such as "DNNL_CPU_RUNTIME=OMP".
[[nodiscard]] Strings recorded_options(const Tree& tree);

}  // namespace upgate::installs
