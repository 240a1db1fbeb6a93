#pragma once
#include <string>
#include <vector>

#include "installs/repository.hpp"

namespace upgate::installs {

// What an old release needs to build today, or to build as a newer one does.
struct Remedy {
  struct Edit {
    std::string file, from, to;
  };
  std::string reason;
  std::vector<std::pair<std::string, std::string>> options;  // for CMake
  std::vector<Edit> edits;
};

// Those that the commit's own files call for. Its version number is never asked.
[[nodiscard]] std::vector<Remedy> remedies_for(const Repository& repository,
                                               const std::string& commit);

}  // namespace upgate::installs
