#pragma once
#include <string>
#include <string_view>

#include "util/aliases.hpp"

// Undoes what terminals, editors and shells do to a line of text.
namespace upgate::cases {

// Removes a terminal's escape sequences, such as grep's colours.
[[nodiscard]] std::string without_escapes(std::string_view text);

// Straightens quotes and dashes, joins continued lines, drops a comment, and splits the command at
// white space. Quotes are removed; they protect text only in an option's value or a problem's name.
// Anywhere else, a run of the shell's operators is a word of its own.
[[nodiscard]] Strings command_words(std::string_view line);

// Whether a trimmed line continues in the next line, in a POSIX shell, cmd or PowerShell.
[[nodiscard]] bool is_continued(std::string_view line);

// Such as "|", "&&" and "2>&".
[[nodiscard]] bool is_shell_operator(std::string_view word);

}  // namespace upgate::cases
