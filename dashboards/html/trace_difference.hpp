#pragma once
#include <string>
#include <vector>

#include "core/sides.hpp"

// Marks the words in which two verbose lines differ.
namespace upgate::dashboards {

struct Piece {
  std::string text;
  bool differs = false;
};

// Splits each line into pieces. A piece `differs` if the other line does not have its words.
[[nodiscard]] core::Sides<std::vector<Piece>> difference_of(const core::Sides<std::string>& lines);

}  // namespace upgate::dashboards
