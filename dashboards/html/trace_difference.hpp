#pragma once
#include <string>
#include <vector>

#include "core/sides.hpp"

namespace upgate::dashboards {

struct Piece {
  std::string text;
  bool differs = false;
};

// Each verbose line in pieces, which differ where its words are not the other line's.
[[nodiscard]] core::Sides<std::vector<Piece>> difference_of(const core::Sides<std::string>& lines);

}  // namespace upgate::dashboards
