#include "dashboards/terminal/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

bool starts_character(unsigned char byte) { return (byte & 0xC0U) != 0x80U; }

}  // namespace

std::size_t code_points(const std::string& text) {
  return std::ranges::count_if(text, starts_character);
}

std::string clipped(const std::string& line, std::size_t columns) {
  if (code_points(line) <= columns) return line;
  std::size_t count = 0;
  const auto end = std::ranges::find_if(
      line, [&](char byte) { return starts_character(byte) && ++count >= columns; });
  return std::string(line.begin(), end) + "…";
}

Strings align(const std::vector<Row>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths.at(i) = std::max(widths.at(i), code_points(row[i]));
  }
  Strings lines;
  for (const auto& row : rows) {
    auto& line = lines.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - code_points(row[i]), ' ');
      line += (alignment[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return lines;
}

std::string table(const std::vector<Row>& rows, std::string_view alignment,
                  std::string_view indent) {
  return util::join(align(rows, alignment), "",
                    [&](auto& line) { return fmt::format("{}{}\n", indent, line); });
}

std::string indented(const std::string& text, const std::string& indent) {
  return indent + util::replace_all(text, "\n", "\n" + indent) + "\n";
}

std::string more_text(std::size_t count, std::size_t shown) {
  return count > shown ? fmt::format("  and {} more, which --json lists\n", count - shown) : "";
}

}  // namespace upgate::dashboards
