#pragma once
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Figures and columns for the terminal.
namespace upgate::dashboards {

using Row = std::vector<std::string>;

// One line for each row, without its newline. `alignment` has an 'l' or an 'r' for each column.
[[nodiscard]] std::vector<std::string> align(const std::vector<Row>& rows,
                                             std::string_view alignment);
// The same as one text, with `indent` before each line.
[[nodiscard]] std::string table(const std::vector<Row>& rows, std::string_view alignment,
                                std::string_view indent = "");

// With `indent` before each line, and a newline at the end.
[[nodiscard]] std::string indented(const std::string& text, const std::string& indent);
// A line for what a list leaves out; empty if it shows all.
[[nodiscard]] std::string more_text(std::size_t count, std::size_t shown);

// Three digits in a fitting unit: "1.23 ms".
[[nodiscard]] std::string time_text(std::chrono::duration<double, std::nano> time);
// "45 s", "3 min 20 s", "2 h 5 min", "4 d".
[[nodiscard]] std::string span_text(std::chrono::duration<double> span);
[[nodiscard]] std::string size_text(std::uintmax_t bytes);
// "2.5 %" for 0.025.
[[nodiscard]] std::string share_text(double share);

}  // namespace upgate::dashboards
