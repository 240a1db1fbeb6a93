#include "cli/overwrite.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "util/error.hpp"

namespace upgate::cli {
namespace fs = std::filesystem;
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

OutputFiles::OutputFiles(std::vector<File> files) {
  for (auto& file : files) {
    const auto path = file.path.value_or("-");
    if (path == "-") continue;
    for (const auto& earlier : files_) {
      if (will_be_same_file(path, earlier.path.value_or("")))
        throw util::InputError(fmt::format("{} and {} would both write '{}'. Name two files.",
                                           earlier.flag, file.flag, path));
    }
    files_.push_back(std::move(file));
  }
}

void OutputFiles::protect(const std::vector<std::string>& inputs) const {
  for (const auto& [flag, path] : files_) {
    for (const auto& input : inputs) {
      if (is_same_file(path.value_or(""), input == "-" ? "/dev/stdin" : input))
        throw util::InputError(
            fmt::format("{} would overwrite '{}', which is an input. Name another file.", flag,
                        path.value_or("")));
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

}  // namespace upgate::cli
