#include "installs/pip.hpp"

#include <fmt/core.h>

#include "system/files.hpp"
#include "system/run.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
namespace {

constexpr auto python_remedy = "pypi: specs need it. Install it with: apt-get install python3-venv";

// -I keeps PYTHONPATH and the working folder's modules out.
system::Output python(const std::string& program, Strings arguments) {
  arguments.insert(arguments.begin(), {program, "-I"});
  return system::run({arguments});
}

// The text between the two marks; empty if the first is missing.
std::string between(const std::string& text, std::string_view start, std::string_view end) {
  const auto at = text.find(start);
  if (at == std::string::npos) return {};
  const auto from = at + start.size();
  return text.substr(from, text.find(end, from) - from);
}

[[noreturn]] void explain_failure(const std::string& output, const Strings& requirements) {
  const auto wanted = util::join(requirements, " ");
  // pip takes an index that it cannot reach for one that lacks the package.
  const bool is_offline = util::fits_any(output, {"*Retrying (*", "*Could not fetch URL*"});
  if (const auto missing = between(output, "No matching distribution found for ", "\n");
      !missing.empty() && !is_offline) {
    const auto versions = between(output, "(from versions: ", ")");
    throw util::InputError(
        "there is no wheel of {} for this machine and {}. {}", missing, check_python(),
        versions.empty() || versions == "none"
            ? "Check the name. For another Python, put its python3 first on PATH."
            : "There are: " + versions + ".");
  }
  if (const auto conflict = between(output, "The conflict is caused by:", "\n\n");
      !conflict.empty())
    throw util::InputError("cannot install {} together:{}\nLoosen a requirement.", wanted,
                           conflict);
  const auto error = between(output, "ERROR: ", "\n");
  if (error.starts_with("Invalid requirement")) throw util::InputError(error);
  throw util::Error("cannot download {}: {}\nCheck the network and pip's settings.", wanted,
                    error.empty() ? util::split(util::trim(output), '\n').back() : error);
}

}  // namespace

std::string check_python() {
  const auto program = system::find_tool("python3", python_remedy);
  const auto found =
      python(program,
             {"-c", "import ensurepip, sys; print(sys.version.split()[0], 'in', sys.base_prefix)"});
  if (!found.exit.ok()) throw util::Error("{} has no venv module. {}", program, python_remedy);
  return "Python " + util::trim(found.out);
}

void make_virtual_environment(const fs::path& folder) {
  const auto made = python(system::find_tool("python3", python_remedy), {"-m", "venv", folder});
  if (made.exit.ok()) return;
  system::throw_if_disk_full(folder.parent_path());
  throw util::Error("cannot make a virtual environment: {}", util::trim(made.out + made.err));
}

void pip_install(const fs::path& environment, const Strings& requirements, const fs::path& prefix) {
  auto arguments = util::words(
      "-m pip install --only-binary=:all: --no-input --no-cache-dir --disable-pip-version-check "
      "--progress-bar=off");
  if (!prefix.empty()) util::append(arguments, {"--ignore-installed", "--prefix", prefix});
  arguments.emplace_back("--");
  util::append(arguments, requirements);
  const auto output = python(environment / "bin/python", arguments);
  if (output.exit.ok()) return;
  system::throw_if_disk_full(environment);
  explain_failure(output.out + output.err, requirements);
}

std::vector<fs::path> package_records(const fs::path& root) {
  std::vector<fs::path> records;
  for (const auto& folder : system::list_folder(root / "lib")) {
    if (!folder.filename().string().starts_with("python") || fs::is_symlink(folder)) continue;
    for (const auto& entry : system::list_folder(folder / "site-packages")) {
      if (entry.extension() == ".dist-info") records.push_back(entry);
    }
  }
  return records;
}

std::string package_of(const fs::path& record) {
  const auto parts = util::split(record.stem().string(), '-');
  return util::normal(parts.front()) + "==" + parts.back();
}

Strings packages_in(const fs::path& root) {
  auto packages = util::map(package_records(root), package_of);
  std::ranges::sort(packages);
  return packages;
}

}  // namespace upgate::installs
