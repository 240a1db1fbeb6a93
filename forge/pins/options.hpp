#pragma once
#include <map>

#include "core/versions/pin.hpp"

// The options that a framework builds oneDNN with; see core/versions/build_options.hpp.
namespace upgate::forge {

// Collects options from build files. Of several values, the one with the fewest conditions around
// it counts, and then the last. Values that depend on which branch is taken count as not stated.
class StatedOptions {
 public:
  void add(const std::string& name, const std::string& value, int doubts = 0);
  // Takes each -DNAME=VALUE in the text.
  void add_arguments(const std::string& text, int doubts = 0);

  [[nodiscard]] Strings list() const;

 private:
  struct Value {
    std::string option;  // empty if the branches disagree
    int doubts = 0;
  };
  std::map<std::string, Value> values_;
};

// From a Bazel file that writes oneDNN's dnnl_config.h in place of CMake.
[[nodiscard]] Strings options_in_build_file(const std::string& text);

// These add what a known framework builds with, unless the pin states it. TensorFlow and XLA are
// known by the rule in the text of the pin's file, and PyTorch and vLLM by the pin's path.
void add_bazel_defaults(const std::string& text, core::Pin& pin);
void add_cmake_defaults(core::Pin& pin);

}  // namespace upgate::forge
