#pragma once
#include <map>
#include <string>
#include <vector>

#include "installs/repository.hpp"

namespace upgate::installs {

using Options = std::map<std::string, std::string>;  // CMake's, by name

// An option of oneDNN's under each name that the project has had. Empty for any other.
[[nodiscard]] std::vector<std::string> spellings_of(const std::string& option);

// What an old release needs to build today, or to build as a newer one does.
struct Remedy {
  struct Edit {
    std::string file, from, to;
  };
  std::string reason;
  std::vector<std::pair<std::string, std::string>> options;  // for CMake
  std::vector<Edit> edits;
};

// Those that the commit's own files call for. Its version number is never asked. `chosen` are
// the options that the user gave.
[[nodiscard]] std::vector<Remedy> remedies_for(const Repository& repository,
                                               const std::string& commit, const Options& chosen);

}  // namespace upgate::installs
