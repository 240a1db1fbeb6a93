#include "cli/config.hpp"

#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/error.hpp"

namespace upgate::cli {

core::Policy load_policy(const std::optional<std::string>& given) {
  const auto file = given.value_or("upgate.toml");
  if (!given && !std::filesystem::exists(std::filesystem::symlink_status(file))) return {};
  std::string text(core::Policy::largest_file + 1, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(text.data(), std::ssize(text));
  if (!stream.eof()) {
    throw core::InputError(
        fmt::format("cannot read the policy '{}': {}. Give --config a TOML file.", file,
                    stream ? "it is over 1 MB" : std::strerror(errno)));
  }
  text.resize(stream.gcount());
  return core::parse_policy(text, file);
}

}  // namespace upgate::cli
