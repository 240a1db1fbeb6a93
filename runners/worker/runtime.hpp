#pragma once
#include <map>
#include <string>
#include <vector>

#include "installs/tree.hpp"
#include "system/child.hpp"
#include "system/files.hpp"

// Chooses the system libraries that workers run on.
namespace upgate::runners {

// The loader and the C, C++ and OpenMP libraries that both sides run on, so that the runtime is not
// what is compared.
struct Runtime {
  fs::path loader;
  std::map<std::string, fs::path> libraries;  // by the name that programs ask for
  // Maps each file of the host to the file that replaces it. Empty if the host's files are used.
  std::map<fs::path, fs::path> replaced;
};

// The newest glibc and the newest GCC libraries among the host's and those that came with the
// trees. A cross compiler's libraries stand in for the host's.
[[nodiscard]] Runtime choose_runtime(const std::vector<installs::Tree>& trees,
                                     const std::vector<fs::path>& cross_libraries = {});

// A folder of links to a tree's libraries and the runtime's, removed with this object. The
// runtime's own folder will not do: it may hold the other side's oneDNN under the same name.
class LibraryFolder {
 public:
  LibraryFolder(fs::path folder, const installs::Tree& tree, const Runtime& runtime);

  // Runs the program on these libraries, in an environment that inherits nothing from upgate.
  [[nodiscard]] system::Invocation command(const fs::path& program) const;
  [[nodiscard]] const fs::path& path() const { return folder_.path(); }

 private:
  system::ScratchFolder folder_;
  fs::path loader_;
};

}  // namespace upgate::runners
