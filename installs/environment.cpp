#include "installs/environment.hpp"

#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <set>

#include "installs/install.hpp"
#include "installs/pip.hpp"
#include "system/files.hpp"
#include "system/run.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
namespace {

// Of its files' names, sizes and, if wanted, times. Their contents would take a minute to read.
std::string outline_of(const fs::path& root, bool with_times) {
  std::set<std::string> lines;
  std::error_code unreadable;
  for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                              unreadable);
       entry != fs::end(entry); ++entry) {
    if (entry->path().filename() == "__pycache__") entry.disable_recursion_pending();
    if (!entry->is_regular_file(unreadable)) continue;
    lines.insert(fmt::format(
        "{} {} {}", entry->path().string(), entry->file_size(unreadable),
        with_times ? entry->last_write_time(unreadable).time_since_epoch().count() : 0));
  }
  return util::sha256(util::join({lines.begin(), lines.end()}, "\n"));
}

// As paths below site-packages.
std::vector<fs::path> files_of(const fs::path& record) {
  return util::map(util::split(system::read_file(record / "RECORD"), '\n'),
                   [](auto& line) { return fs::path(line.substr(0, line.find(','))); });
}

// The top-level module that has oneDNN inside. The named package goes first, but oneDNN may also
// come with one that it requires.
std::string module_with_onednn(const core::Spec& spec, const fs::path& root) {
  auto records = package_records(root);
  std::ranges::stable_partition(
      records, [&](auto& record) { return package_of(record).starts_with(spec.package() + "="); });
  for (const auto& record : records) {
    for (const auto& file : files_of(record)) {
      if (!util::contains(file.filename().string(), ".so") ||
          !holds_onednn(record.parent_path() / file))
        continue;
      // A wheel's bundled libraries are in MODULE.libs.
      const auto top = file.begin()->string();
      return top.substr(0, top.find('.'));
    }
  }
  throw util::InputError(
      "{} has no oneDNN: none of its libraries, nor those of its requirements, holds one. Name a "
      "wheel that does, such as torch or tensorflow-cpu.",
      spec.text());
}

void check_import(const core::Spec& spec, const Environment& environment,
                  const std::optional<system::Confinement>& confinement) {
  const auto module = module_with_onednn(spec, environment.root);
  // A folder of libraries need not be a module.
  constexpr auto script =
      "import importlib.util as u, sys; name = sys.argv[1]; name and u.find_spec(name) and "
      "__import__(name)";
  system::Invocation command{{environment.root / "bin/python", "-I", "-c", script, module}};
  if (confinement) {
    system::Sandbox sandbox{.confinement = *confinement};
    environment.show(sandbox);
    command = sandbox.command(command.arguments);
  }
  const auto output = system::run(command);
  if (output.exit.ok()) return;
  throw util::InputError(
      "{} does not import on this machine: 'import {}' ended with {}: {}\nIf it needs another "
      "package, or another version of one, add that with --with, or to the workload's "
      "'requirements'.",
      spec.text(), module, output.exit.unwrapped().text(),
      util::split(util::trim(output.err), '\n').back());
}

Environment described(const fs::path& root, const std::string& key, const std::string& origin) {
  return {root, key, origin, packages_in(root)};
}

Environment from_folder(const core::Spec& spec) {
  if (!fs::is_directory(spec.name))
    throw util::InputError(
        "cannot use {}: there is no such folder. Name a virtual or conda environment, or a build "
        "folder.",
        spec.text());
  const auto root = fs::canonical(spec.name);
  return described(root, "env-" + util::short_digest(outline_of(root, true)), root);
}

// An environment holds its own path, so it is made in place. Its manifest comes last, and marks it
// as whole.
Environment from_wheels(const core::Spec& spec, const Strings& requirements, const Cache& cache,
                        util::Progress& progress,
                        const std::optional<system::Confinement>& confinement) {
  using Mode = system::FileLock::Mode;
  const auto python = check_python();
  const auto key = "pypi-" + util::short_digest(python + "\n" + util::join(requirements, "\n"));
  const auto maker = cache.claim(Area::builds, key, Mode::exclusive, progress);
  const auto claim_as = [&](Mode mode) {
    return cache.claim(Area::environments, key, mode, progress);
  };
  const auto folder = claim_as(Mode::shared).folder;
  const auto root = folder / "root";
  const auto origin = fmt::format("{}, on {}", util::join(requirements, " "), python);
  const auto known = read_manifest(folder);
  if (!known || known->tree_digest != outline_of(root, false)) {
    if (known)
      progress.warn(fmt::format("the cached {} is damaged, and is made again", spec.text()));
    // Another upgate may still be running from it.
    const auto claim = claim_as(Mode::exclusive);
    const auto machine = share_machine(progress);
    progress.begin("Installing " + util::join(requirements, " "));
    system::reset_folder(claim.folder);
    try {
      make_virtual_environment(root);
      pip_install(root, requirements);
      check_import(spec, {root}, confinement);
    } catch (const std::runtime_error&) {
      fs::remove_all(claim.folder);
      throw;
    }
    write_manifest(claim.folder,
                   {.spec = spec.text(), .origin = origin, .tree_digest = outline_of(root, false)});
  }
  auto claim = claim_as(Mode::shared);
  auto environment = described(root, key, origin);
  environment.claim = std::move(claim);
  return environment;
}

}  // namespace

void Environment::show(system::Sandbox& sandbox) const {
  sandbox.readable[root] = root;
  if (!fs::exists(root / "bin/python")) return;
  const auto base = fs::canonical(root / "bin/python").parent_path().parent_path();
  if (!sandbox.shows(base)) sandbox.readable[base] = base;
}

Environment find_environment(const core::Spec& spec, Strings requirements, const Cache& cache,
                             util::Progress& progress,
                             const std::optional<system::Confinement>& confinement) {
  if (spec.source == core::Source::env) return from_folder(spec);
  std::ranges::sort(requirements);
  requirements.insert(requirements.begin(), spec.name);
  return from_wheels(spec, requirements, cache, progress, confinement);
}

bool holds_onednn(const fs::path& file) {
  constexpr std::array<std::string_view, 2> marks{"info,cpu,runtime:", "mkldnn_verbose,info,"};
  constexpr std::streamsize overlap = 32;
  std::string block(std::size_t{1} << 20U, '\0');
  for (std::ifstream stream(file, std::ios::binary); stream;
       stream.seekg(-overlap, std::ios::cur)) {
    const auto size = stream.read(block.data(), std::ssize(block)).gcount();
    for (const auto mark : marks) {
      if (memmem(block.data(), size, mark.data(), mark.size()) != nullptr) return true;
    }
  }
  return false;
}

}  // namespace upgate::installs
