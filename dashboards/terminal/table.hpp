#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "util/aliases.hpp"

// Lays out columns and lists for the terminal.
namespace upgate::dashboards {

using Row = Strings;

// One line for each row, without its newline. `alignment` has an 'l' or an 'r' for each column.
[[nodiscard]] Strings align(const std::vector<Row>& rows, std::string_view alignment);
// The aligned lines as one text, with `indent` before each line.
[[nodiscard]] std::string table(const std::vector<Row>& rows, std::string_view alignment,
                                std::string_view indent = "");

// With `indent` before each line, and a newline at the end.
[[nodiscard]] std::string indented(const std::string& text, const std::string& indent);
// The line, cut to at most `columns` characters with an ellipsis.
[[nodiscard]] std::string clipped(const std::string& line, std::size_t columns);
// How many characters the text has.
[[nodiscard]] std::size_t code_points(const std::string& text);
// "and 3 more…" for a list that shows only `shown` of `count`; empty if it shows all.
[[nodiscard]] std::string more_text(std::size_t count, std::size_t shown);

}  // namespace upgate::dashboards
