#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/config/config.hpp"

namespace upgate::cli {

// The files that a command will write. Call `protect` before writing: it throws InputError if an
// output is the same file as an input, even under another path.
class OutputFiles {
 public:
  struct File {
    std::string flag;
    std::optional<std::string> path;  // empty or "-" if there is no file
  };

  // Throws InputError if two outputs are the same file.
  explicit OutputFiles(std::vector<File> files);

  // An input that is not a file is ignored. "-" is the standard input.
  void protect(const std::vector<std::string>& inputs) const;
  // Protects the configuration's own file, and the files that its workloads name.
  void protect(const core::Config& config) const;

 private:
  std::vector<File> files_;
};

}  // namespace upgate::cli
