#include "cli/kept_reports.hpp"

#include <fmt/core.h>

#include <iostream>

#include "installs/cache.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/gzip.hpp"
#include "util/text.hpp"

namespace upgate::cli {
namespace {

installs::Claim claim_reports() {
  util::Progress quiet;
  return installs::Cache(installs::Cache::default_root())
      .claim(installs::Area::reports, util::short_digest(fs::current_path().string()),
             system::FileLock::Mode::exclusive, quiet);
}

// Oldest first. Each is named by a number, and holds the configuration's path, a NUL and the JSON.
std::vector<fs::path> report_files(const fs::path& folder) {
  return util::filter(system::list_folder(folder),
                      [](const fs::path& file) { return file.extension() == ".gz"; });
}

}  // namespace

std::string config_path(const std::optional<std::string>& given) {
  return fs::absolute(given.value_or("upgate.toml")).lexically_normal();
}

bool keep_report(const KeptReport& report) try {
  const auto claim = claim_reports();
  system::make_private_folder(claim.folder);
  const auto files = report_files(claim.folder);
  const auto last = files.empty() ? 0 : util::parse_number<int>(files.back().stem().string());
  // Renamed once whole, so that a kill leaves no half report.
  system::write_file(claim.folder / "new", util::gzip(report.config + '\0' + report.json));
  fs::rename(claim.folder / "new", claim.folder / fmt::format("{:09}.gz", last.value_or(0) + 1));
  for (std::size_t index = 0; index + most_kept_reports <= files.size(); ++index)
    fs::remove(files[index]);
  return true;
} catch (const std::runtime_error& error) {
  std::cerr << util::printable(
      fmt::format("warning: the report is not kept for 'upgate explain': {}\n", error.what()));
  return false;
}

KeptReport kept_report(int back) {
  const auto claim = claim_reports();
  const auto files = report_files(claim.folder);
  if (files.empty())
    throw util::InputError(
        "no report is kept for this folder. Run 'upgate compare' here, or give a saved one to "
        "'upgate show FILE'.");
  if (back >= std::ssize(files))
    throw util::InputError("this folder has only {}.", util::counted(files.size(), "kept report"));
  auto text = util::gunzip(system::read_file(*(files.rbegin() + back)));
  const auto end = text.find('\0');
  return {text.substr(end + 1), text.substr(0, end)};
}

}  // namespace upgate::cli
