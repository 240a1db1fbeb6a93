#pragma once
#include <string>

// Puts untrusted text into Markdown. On GitHub and GitLab, the result mentions nobody, links
// nothing and opens no markup.
namespace upgate::dashboards {

// On one line, in valid UTF-8, and cut to at most `most` bytes with an ellipsis.
[[nodiscard]] std::string one_line(const std::string& text, std::size_t most);

// For the middle of a line, also in a table. Each word that a forge might act on is set as code,
// the only place where no forge acts.
[[nodiscard]] std::string prose(const std::string& text, std::size_t most = 400);
[[nodiscard]] std::string code(const std::string& text, std::size_t most = 200);
// A fenced block, with `indent` before each line and a newline at the end.
[[nodiscard]] std::string code_block(const std::string& lines, const std::string& indent = "",
                                     const char* language = "sh");

}  // namespace upgate::dashboards
