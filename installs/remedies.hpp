#pragma once
#include <map>
#include <string>
#include <vector>

#include "installs/repository.hpp"

// The options and edits that old releases of oneDNN need to build today.
namespace upgate::installs {

using Options = std::map<std::string, std::string>;  // CMake's, by name

// A oneDNN option under each prefix that the project has had. Empty for any other option.
[[nodiscard]] Strings spellings_of(const std::string& option);

// What an old release needs to build today, or to build as a newer one does.
struct Remedy {
  struct Edit {
    std::string file, from, to;
  };
  std::string reason;
  std::vector<std::pair<std::string, std::string>> options;  // for CMake
  std::vector<Edit> edits;
};

// The remedies that the commit's own build files call for; its version number is never consulted.
// `chosen` are the options that the user gave.
[[nodiscard]] std::vector<Remedy> remedies_for(const Repository& repository,
                                               const std::string& commit, const Options& chosen);

}  // namespace upgate::installs
