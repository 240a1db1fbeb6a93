#pragma once
#include <string>
#include <string_view>
#include <vector>

// Undoes what terminals, editors and shells do to a line of text.
namespace upgate::cases {

// Without a terminal's escape sequences, such as grep's colours.
[[nodiscard]] std::string without_escapes(std::string_view text);

// Splits a command at white space, with straight quotes and dashes and its continued lines joined.
// Quotes are removed, and keep spaces only in an option's value or a problem's name. Outside those,
// a run of the shell's operators is a word of its own. A comment is left out.
[[nodiscard]] std::vector<std::string> command_words(std::string_view line);

// Whether a trimmed line goes on in the next, in a POSIX shell, cmd or PowerShell.
[[nodiscard]] bool is_continued(std::string_view line);

// Such as "|", "&&" and "2>&".
[[nodiscard]] bool is_shell_operator(std::string_view word);

}  // namespace upgate::cases
