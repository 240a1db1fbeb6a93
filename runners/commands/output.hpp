#pragma once
#include <string>
#include <vector>

#include "core/report/command.hpp"
#include "util/aliases.hpp"

// Reads and compares the files in which a command leaves its results.
namespace upgate::runners {

struct OutputValues {
  static constexpr std::uintmax_t largest_file = 256U << 20U;

  struct Number {
    double value = 0;
    float rounding = 0;  // the unit of its last printed digit
    bool is_whole = false;
  };
  std::vector<Number> numbers;
  std::string frame;  // all else: an array's shape, or a text without its numbers and white space
};

// Takes a NumPy array, or any text with numbers. Throws NotShown.
[[nodiscard]] OutputValues read_output(const fs::path& file);

// Whole numbers must be equal. Others may differ by the tolerance's share of the baseline's value,
// or of the median magnitude if that is larger, since a value near 0 has the error of its terms.
[[nodiscard]] core::Agreement compare_outputs(const OutputValues& baseline,
                                              const OutputValues& candidate, double tolerance);

}  // namespace upgate::runners
