#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/config/config.hpp"

namespace upgate::cli {

// The files that a command will write. Each method throws InputError, before anything is written,
// if one of them would replace an input under any of its paths.
class OutputFiles {
 public:
  struct File {
    std::string flag;
    std::optional<std::string> path;  // empty or "-" if there is no file
  };

  // Also refuses two outputs that are one file.
  explicit OutputFiles(std::vector<File> files);

  // A name that is no file is ignored, and "-" is the standard input.
  void spare(const std::vector<std::string>& inputs) const;
  // The configuration's own file, and the files of all that it declares.
  void spare(const core::Config& config) const;

 private:
  std::vector<File> files_;
};

}  // namespace upgate::cli
