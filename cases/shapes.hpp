#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cases/problem.hpp"

// benchdnn's notations for shapes and layouts. Everything here throws InputError.
namespace upgate::cases {

// "8x128:128x64" → {{8, 128}, {128, 64}}.
[[nodiscard]] std::vector<Dims> parse_dims_list(std::string_view text);
[[nodiscard]] std::string dims_text(const std::vector<Dims>& list);
// An axis of size 1 is never stepped along, so it may have any stride. There, a stride that is
// out of range becomes 0.
[[nodiscard]] Dims parse_strides(std::string_view text, const Dims& dims);

// A descriptor such as "mb1ic64ih56oc64kh3ph1". Missing sizes are worked out as in benchdnn.
struct Descriptor {
  std::int64_t groups = 0;  // 0: not grouped
  std::int64_t batch = 2, input_channels = 0, output_channels = 0;
  Dims input, output;  // spatial
  Window window;
  std::map<std::string, double> extras;
  std::string text;  // the shortest form
};

// What a primitive's descriptors are made of.
struct Notation {
  std::string_view keys;  // such as "g mb ic i* oc", where * stands for d, h and w
  std::vector<std::pair<std::string, double>> extras;  // further keys, with their defaults
  bool transposed = false;                             // the window slides over the output
};

// A `batch` over 0 overrides the descriptor's.
[[nodiscard]] Descriptor parse_descriptor(std::string_view text, const Notation& notation,
                                          std::int64_t batch);

// Reads a descriptor that has only whole numbers, each behind one of the keys.
[[nodiscard]] std::map<std::string, std::int64_t> parse_sizes(std::string_view text,
                                                              std::string_view keys);

// Spells out the x in tags such as "axb" and "aBx16b".
[[nodiscard]] std::string expand_tag(std::string tag, std::size_t rank);

// Refuses tensors past the limits, before anything multiplies their dimensions.
void check_size(const Dims& dims);

}  // namespace upgate::cases
