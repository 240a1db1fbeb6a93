#pragma once
#include <optional>
#include <string>
#include <vector>

#include "cli/kept_reports.hpp"
#include "core/config/config.hpp"
#include "dashboards/terminal/report.hpp"

// Checks a command's output files, writes its results, and chooses its exit code.
namespace upgate::cli {

// Throws InputError, which names `flag`, if the file cannot be written. Call it before the work.
void require_writable(const std::optional<std::string>& name, std::string_view flag);

// The files that a command will write. Call `protect` before writing: it throws InputError if an
// output is the same file as an input, even under another path.
class OutputFiles {
 public:
  struct File {
    std::string flag;
    std::optional<std::string> path;  // empty or "-" if there is no file
  };

  // Throws InputError if two outputs are the same file.
  explicit OutputFiles(const std::vector<File>& files);

  // An input that is not a file is ignored. "-" is the standard input.
  void protect(const Strings& inputs) const;
  // Protects the configuration's own file, and the files that its workloads name.
  void protect(const core::Config& config) const;

 private:
  std::vector<std::pair<std::string, std::string>> files_;  // each flag with its path
};

// Where a command's text and its JSON go. With `--json -`, the JSON takes the standard output and
// the text moves to the standard error.
class Output {
 public:
  // Throws as require_writable does.
  explicit Output(std::optional<std::string> json_file, std::string_view flag = "--json");

  [[nodiscard]] bool has_colour() const;
  [[nodiscard]] bool wants_json() const { return json_file_.has_value(); }
  // The room that the text has.
  [[nodiscard]] dashboards::Screen screen(bool is_full) const;
  void write(const std::string& text, const std::string& json) const;
  // Keeps the review as the last report, and then writes it.
  void write(const core::Review& review, const KeptReport& kept, bool is_full) const;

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
