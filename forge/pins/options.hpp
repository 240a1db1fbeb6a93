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

// Adds what TensorFlow, XLA, PyTorch and vLLM are known to build with, unless the pin states it.
void add_default_options(core::Pin& pin);

}  // namespace upgate::forge
