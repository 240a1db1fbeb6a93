#include "installs/patch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "installs/build_step.hpp"
#include "system/files.hpp"
#include "system/git.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
namespace {
constexpr std::uintmax_t largest_patch = 64U << 20U;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
}  // namespace

Patch read_patch(const fs::path& file) {
  const auto refusal = [&](std::string_view cause) {
    return util::InputError("cannot use the patch {}: {}", file.string(), cause);
  };
  if (!fs::is_regular_file(file)) throw refusal("there is no such file.");
  if (fs::file_size(file) > largest_patch) {
    throw refusal("it is over 64 MiB. Commit the change and name the commit instead.");
  }
  auto text = system::read_file(file);
  if (text.find('\0') != std::string::npos) {
    throw refusal("it is UTF-16 or binary. Save it as UTF-8.");
  }
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());

  // What stands above the first file (a mail header, a licence, CI output) is no part of the
  // change.
  text.insert(0, "\n");
  const auto start =
      std::min(text.find("\ndiff --git "), text.rfind('\n', text.find("\n+++ ") - 1));
  if (!util::contains(text, "\ndiff --git ") && !util::contains(text, "\n+++ ")) {
    throw refusal("it holds no diff. Make one with 'git diff' or 'diff -u'.");
  }
  text.erase(0, start + 1);
  // A CR on the header line means that the file was converted; on later lines alone, it is content.
  if (text.find("\r\n") < text.find('\n')) text = util::replace_all(text, "\r\n", "\n");
  if (!text.ends_with('\n')) text += '\n';
  return {file.filename(), text};
}

void apply_patches(const std::vector<Patch>& patches, const fs::path& source,
                   const fs::path& work) {
  for (const auto& patch : patches) {
    system::write_file(work / "patch", patch.text);
    run_build_step(system::git(source, {"apply", "--whitespace=nowarn", work / "patch"}),
                   work / "build.log", fmt::format("the patch {} does not apply", patch.name));
  }
}

}  // namespace upgate::installs
