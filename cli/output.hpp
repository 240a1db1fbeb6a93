#pragma once
#include <optional>
#include <string>

#include "core/report/review.hpp"

namespace upgate::cli {

// Where a command's text and its JSON go. With `--json -`, the JSON takes the standard output and
// the text moves to the standard error.
class Output {
 public:
  // Throws InputError now, and not after the work, if the file cannot be written.
  explicit Output(std::optional<std::string> json_file, std::string_view flag = "--json");

  [[nodiscard]] bool has_colour() const;
  void write(const std::string& text, const std::string& json) const;

 private:
  std::optional<std::string> json_file_;
};

// The files of --markdown and --html, where there are any. They are made to be passed on, and so
// tell nothing of private workloads unless `shows_private` says so for the HTML.
class ReviewFiles {
 public:
  // Throws as Output does.
  ReviewFiles(std::optional<std::string> markdown, std::optional<std::string> html,
              bool shows_private);

  [[nodiscard]] bool are_wanted() const { return markdown_ || html_; }
  void write(const core::Review& review) const;
  // For a review that was read from JSON, which does not say all that is private in it.
  void write(const core::Review& public_part, const core::Review& whole) const;

 private:
  std::optional<std::string> markdown_, html_;
  bool shows_private_;
};

// To the standard output. If that fails, now or earlier, the text goes to the standard error so
// that it is not lost, and std::system_error is thrown.
void print(const std::string& text);

inline constexpr int bad_usage = 2;
[[nodiscard]] int exit_code(core::Verdict verdict);

// The width of the terminal that the descriptor leads to; empty if it leads to none.
[[nodiscard]] std::optional<int> terminal_columns(int descriptor);

}  // namespace upgate::cli
