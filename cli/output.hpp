#pragma once
#include <optional>
#include <string>

#include "core/report/review.hpp"

// Writes a command's results, and chooses its exit code.
namespace upgate::cli {

// Throws InputError, which names `flag`, if the file cannot be written. Call it before the work.
void require_writable(const std::optional<std::string>& name, std::string_view flag);

// Where a command's text and its JSON go. With `--json -`, the JSON takes the standard output and
// the text moves to the standard error.
class Output {
 public:
  // Throws as require_writable does.
  explicit Output(std::optional<std::string> json_file, std::string_view flag = "--json");

  [[nodiscard]] bool has_colour() const;
  void write(const std::string& text, const std::string& json) const;

 private:
  std::optional<std::string> json_file_;
};

// The files of --markdown and --html, if any. They are made to be shared, so they hide private
// workloads. With `shows_private`, the HTML shows them.
class ReviewFiles {
 public:
  // Throws as require_writable does.
  ReviewFiles(std::optional<std::string> markdown, std::optional<std::string> html,
              bool shows_private);

  [[nodiscard]] bool are_wanted() const { return markdown_ || html_; }
  void write(const core::Review& review) const;
  // For a review that was read from JSON, where not everything that is private is marked.
  void write(const core::Review& public_part, const core::Review& whole) const;

 private:
  std::optional<std::string> markdown_, html_;
  bool shows_private_;
};

// Writes to the standard output. If this or an earlier write has failed, it writes the text to the
// standard error, so that the text is not lost, and throws std::system_error.
void print(const std::string& text);

inline constexpr int bad_usage = 2;
[[nodiscard]] int exit_code(core::Verdict verdict);

// The width of the descriptor's terminal; empty if the descriptor is not a terminal.
[[nodiscard]] std::optional<int> terminal_columns(int descriptor);

}  // namespace upgate::cli
