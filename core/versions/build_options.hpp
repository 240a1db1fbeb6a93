#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "cases/problem.hpp"
#include "util/aliases.hpp"

// The CMake options that decide which kernels a build of oneDNN has, and how it runs them: the
// threading runtime, the sets of primitives and ISAs, and the experimental switches.
namespace upgate::core {

// The option as NAME=VALUE in one spelling, whatever its prefix. Empty for any other option, and
// for a value that is not plain words. So a pull request can choose nothing else about a build.
[[nodiscard]] std::optional<std::string> kernel_option(std::string_view name,
                                                       std::string_view value);

[[nodiscard]] inline std::string option_name(const std::string& option) {
  return option.substr(0, option.find('='));
}
// Whether the list sets the same option, under any prefix.
[[nodiscard]] bool sets_option(const Strings& options, const std::string& option);
// Whether oneDNN would build the same without it.
[[nodiscard]] bool is_own_default(const std::string& option);

// The options that leave kernels out, by the #define lines of a dnnl_config.h. The lines may be
// quoted, as in a Bazel file that writes one.
[[nodiscard]] Strings subset_options(std::string_view config);

// The one of the options by which a build cannot run the problem; empty if there is none.
[[nodiscard]] std::string option_against(const Strings& options, const cases::Problem& problem);

}  // namespace upgate::core
