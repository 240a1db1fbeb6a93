#include "installs/remedies.hpp"

#include "core/text.hpp"

namespace upgate::installs {

std::vector<Remedy> remedies_for(const Repository& repository, const std::string& commit) {
  constexpr auto portable = "it would run only on a CPU like the one that built it";
  constexpr auto library_only = "only the library is needed";
  const auto files = repository.read(
      commit, {"cmake/options.cmake", "cmake/platform.cmake", "tests/CMakeLists.txt"});
  const auto has = [&](std::string_view text) { return core::contains(files, text); };
  const bool for_host = has("\"-march=native -mtune=native\"");
  const std::string prefix = has("set(MKLDNN_ARCH_OPT_FLAGS") ? "MKLDNN_"
                             : has("set(DNNL_ARCH_OPT_FLAGS") ? "DNNL_"
                                                              : "";
  std::vector<Remedy> remedies;
  if (has("-Wall -Werror") || has("append_if_product(CMAKE_CCXX_FLAGS \"-Werror\")"))
    remedies.push_back({{{"CMAKE_CXX_FLAGS", "-w"}}, "it treats today's warnings as errors"});
  if (for_host) remedies.push_back({{{prefix + "ARCH_OPT_FLAGS", "-msse4.1"}}, portable});
  if (has("option(WITH_TEST"))
    remedies.push_back({{{"WITH_EXAMPLE", "OFF"}, {"WITH_TEST", "OFF"}}, library_only});
  if (has("option(MKLDNN_BUILD_TESTS")) {
    remedies.push_back(
        {{{"MKLDNN_BUILD_EXAMPLES", "OFF"}, {"MKLDNN_BUILD_TESTS", "OFF"}}, library_only});
  }
  return remedies;
}

}  // namespace upgate::installs
