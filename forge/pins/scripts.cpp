// The Arm Compute Library that a shell script downloads, as in PyTorch.
#include <regex>

#include "forge/pins/finders.hpp"
#include "util/text.hpp"

namespace upgate::forge {

std::string acl_in_scripts(const Clone& clone, const std::string& commit) {
  constexpr std::size_t longest_line = 1000;
  // ACL's tags are such as v24.11.1 and v52.4.0.
  static const std::regex version(
      R"((?:^|[^\w.])(?:v?(\d\d\.\d\d?(?:\.\d+)?)|([0-9a-f]{40}))(?![\w.]))");
  for (const auto& file : clone.search(commit, {"*acl*.sh", "*ACL*.sh"}, "ComputeLibrary")) {
    for (const auto& line : util::split(clone.read(commit, file).value_or(""), '\n')) {
      const auto code = line.substr(0, std::min(line.find('#'), longest_line));
      std::smatch found;
      if (util::fits_any(code, {"*version*=*", "*acl*=*", "*git *", "*ComputeLibrary*"}) &&
          std::regex_search(code, found, version))
        return found[1].matched ? "v" + found.str(1) : found.str(2);
    }
  }
  return {};
}

}  // namespace upgate::forge
