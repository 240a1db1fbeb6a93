#include "cli/output.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

#include "core/report/privacy.hpp"
#include "dashboards/html/views.hpp"
#include "dashboards/markdown/documents.hpp"
#include "system/environment.hpp"
#include "system/files.hpp"
#include "util/error.hpp"

namespace upgate::cli {
namespace {

// Writing to a device or a pipe replaces nothing.
bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return fs::is_regular_file(one, absent) && fs::equivalent(one, other, absent);
}

bool will_be_same_file(const fs::path& one, const fs::path& other) {
  std::error_code unknown;
  if (fs::exists(one, unknown)) return is_same_file(one, other);
  const auto whole = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, unknown), unknown);
  };
  return whole(one) == whole(other) && !unknown;
}

}  // namespace

void require_writable(const std::optional<std::string>& name, std::string_view flag) {
  if (!name || *name == "-") return;
  const fs::path file = *name;
  const auto refusal = [&](std::string_view cause) {
    return util::InputError("cannot write {} '{}': {}.", flag, file.string(), cause);
  };
  if (!file.has_filename() || fs::is_directory(file)) throw refusal("name a file, not a folder");
  const auto folder = fs::absolute(file).parent_path();
  if (!fs::is_directory(folder)) throw refusal("its folder does not exist");
  if (access((fs::exists(file) ? file : folder).c_str(), W_OK) != 0)
    throw refusal("it is read-only");
}

OutputFiles::OutputFiles(const std::vector<File>& files) {
  for (const auto& file : files) {
    const auto path = file.path.value_or("-");
    if (path == "-") continue;
    for (const auto& [flag, earlier] : files_) {
      if (will_be_same_file(path, earlier))
        throw util::InputError("{} and {} would both write '{}'. Name two files.", flag, file.flag,
                               path);
    }
    files_.emplace_back(file.flag, path);
  }
}

void OutputFiles::protect(const Strings& inputs) const {
  for (const auto& [flag, path] : files_) {
    for (const auto& input : inputs) {
      if (is_same_file(path, input == "-" ? "/dev/stdin" : input))
        throw util::InputError("{} would overwrite '{}', which is an input. Name another file.",
                               flag, path);
    }
  }
}

void OutputFiles::protect(const core::Config& config) const {
  std::vector inputs{config.policy.file};
  for (const auto& entry : config.workloads) {
    inputs.push_back(entry.file);
    if (!entry.command) continue;
    const fs::path directory = entry.command->directory;
    auto steps = entry.command->build;
    steps.push_back(entry.command->run);
    for (const auto& step : steps) {
      for (const auto& argument : step) inputs.push_back(directory / argument);
    }
  }
  protect(inputs);
}

Output::Output(std::optional<std::string> json_file, std::string_view flag)
    : json_file_(std::move(json_file)) {
  require_writable(json_file_, flag);
}

bool Output::has_colour() const {
  return terminal_columns(json_file_ == "-" ? STDERR_FILENO : STDOUT_FILENO) &&
         !system::variable("NO_COLOR");
}

dashboards::Screen Output::screen(bool is_full) const {
  constexpr int fewest_columns = 80;
  dashboards::Screen screen{.colour = has_colour(), .is_full = is_full};
  if (const auto columns = terminal_columns(json_file_ == "-" ? STDERR_FILENO : STDOUT_FILENO))
    screen.columns = std::max(*columns, fewest_columns);
  return screen;
}

void Output::write(const core::Review& review, const KeptReport& kept, bool is_full) const {
  auto room = screen(is_full);
  room.is_kept = keep_report(kept);
  write(dashboards::terminal_text(review, room), kept.json);
}

void Output::write(const std::string& text, const std::string& json) const {
  if (json_file_ == "-") {
    std::cerr << text;
    print(json);
    return;
  }
  // The file is written first, since printing kills us if a reader such as `head` has exited. The
  // text is printed even if the file fails, so that the result is not lost.
  try {
    if (json_file_) system::write_file(*json_file_, json);
  } catch (const std::system_error&) {
    print(text);
    throw;
  }
  print(text);
}

void print(const std::string& text) {
  if (std::cout << text << std::flush) return;
  const int code = errno;
  std::cerr << text;
  throw std::system_error(code, std::generic_category(), "cannot write the standard output");
}

ReviewFiles::ReviewFiles(std::optional<std::string> markdown, std::optional<std::string> html,
                         bool shows_private)
    : markdown_(std::move(markdown)), html_(std::move(html)), shows_private_(shows_private) {
  for (const auto& [file, flag] : {std::pair{markdown_, "--markdown"}, {html_, "--html"}}) {
    if (file == "-")
      throw util::InputError("{} needs a file; the standard output has the text.", flag);
    require_writable(file, flag);
  }
}

void ReviewFiles::write(const core::Review& review) const {
  if (are_wanted()) write(core::public_part(review), review);
}

void ReviewFiles::write(const core::Review& public_part, const core::Review& whole) const {
  if (markdown_) system::write_file(*markdown_, dashboards::markdown(public_part));
  if (html_)
    system::write_file(*html_, dashboards::html_file(shows_private_ ? whole : public_part));
}

int exit_code(core::Verdict verdict) {
  if (verdict == core::Verdict::pass) return 0;
  return verdict == core::Verdict::fail ? 1 : 3;
}

std::optional<int> terminal_columns(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || system::variable("TERM") == "dumb")
    return std::nullopt;
  return size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace upgate::cli
