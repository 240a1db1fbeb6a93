#pragma once
#include <string>
#include <vector>

#include "installs/repository.hpp"

namespace upgate::installs {

// CMake options without which an old release does not build today, or not as a newer one does.
struct Remedy {
  std::vector<std::pair<std::string, std::string>> options;
  std::string reason;
};

// Those that the commit's own build files call for. Its version number is never asked.
[[nodiscard]] std::vector<Remedy> remedies_for(const Repository& repository,
                                               const std::string& commit);

}  // namespace upgate::installs
