#include "dashboards/terminal/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

std::size_t code_points(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::string scaled(double value, const std::array<const char*, 4>& units) {
  std::size_t unit = 0;
  for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  const auto size = std::abs(value);
  return fmt::format("{:.{}f} {}", value,
                     size >= 99.95 || unit == 0 ? 0
                     : size >= 9.995            ? 1
                                                : 2,
                     units.at(unit));
}

}  // namespace

std::vector<std::string> align(const std::vector<Row>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths.at(i) = std::max(widths.at(i), code_points(row[i]));
  }
  std::vector<std::string> lines;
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
  std::string text;
  for (const auto& line : align(rows, alignment)) text += fmt::format("{}{}\n", indent, line);
  return text;
}

std::string time_text(std::chrono::duration<double, std::nano> time) {
  return scaled(time.count(), {"ns", "µs", "ms", "s"});
}

std::string span_text(std::chrono::duration<double> span) {
  const auto seconds = std::max(std::llround(span.count()), 1LL);
  if (seconds < 60) return fmt::format("{} s", seconds);
  if (seconds < 3600) return fmt::format("{} min {} s", seconds / 60, seconds % 60);
  if (seconds < 86400) return fmt::format("{} h {} min", seconds / 3600, seconds / 60 % 60);
  return fmt::format("{} d", seconds / 86400);
}

std::string size_text(std::uintmax_t bytes) {
  return scaled(static_cast<double>(bytes), {"B", "kB", "MB", "GB"});
}

std::string share_text(double share) {
  return fmt::format("{:.{}f} %", 100 * share, share < 0.0995 ? 1 : 0);
}

std::string indented(const std::string& text, const std::string& indent) {
  return indent + util::replace_all(text, "\n", "\n" + indent) + "\n";
}

std::string more_text(std::size_t count, std::size_t shown) {
  return count > shown ? fmt::format("  and {} more, which --json lists\n", count - shown) : "";
}

}  // namespace upgate::dashboards
