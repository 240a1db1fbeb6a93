#include <fmt/core.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "installs/build_step.hpp"
#include "installs/patch.hpp"
#include "installs/remedies.hpp"
#include "installs/repository.hpp"
#include "installs/sources.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "system/sandbox.hpp"

namespace upgate::installs {
namespace fs = std::filesystem;
namespace {

using Options = std::map<std::string, std::string>;

struct Build {
  core::Spec spec;
  Options options;
  std::vector<Patch> patches;
  std::string commit;
  std::vector<std::string> remedies;
  std::vector<Remedy::Edit> edits;
};

Options cmake_options(const core::Spec& spec) {
  Options options{
      {"CMAKE_BUILD_TYPE", "Release"}, {"DNNL_BUILD_EXAMPLES", "OFF"}, {"DNNL_BUILD_TESTS", "OFF"}};
  for (std::string_view option : spec.cmake_options) {
    if (option.starts_with("-D")) option.remove_prefix(2);
    const auto equals = option.find('=');
    const std::string name(option.substr(0, std::min(equals, option.find(':'))));
    if (equals == std::string_view::npos || !core::is_word(name, "_")) {
      throw core::InputError(fmt::format(
          "cannot use the CMake option '{}'. Write NAME=VALUE, such as DNNL_CPU_RUNTIME=SEQ.",
          option));
    }
    options[name] = option.substr(equals + 1);
  }
  // Frameworks link it statically, but we prove what ran by the file that was loaded.
  options.erase("ONEDNN_LIBRARY_TYPE");
  options.erase("MKLDNN_LIBRARY_TYPE");
  options["DNNL_LIBRARY_TYPE"] = "SHARED";
  return options;
}

// The user's own choice stands, but compiler flags add up.
void apply(const Remedy& remedy, Build& build) {
  std::vector<std::string> applied;
  for (const auto& [name, value] : remedy.options) {
    const auto [option, is_new] = build.options.emplace(name, value);
    if (!is_new && name != "CMAKE_CXX_FLAGS") continue;
    if (!is_new) option->second += " " + value;
    applied.push_back(fmt::format("{}={}", name, value));
  }
  for (const auto& edit : remedy.edits) {
    build.edits.push_back(edit);
    applied.push_back("an edit of " + fs::path(edit.file).filename().string());
  }
  if (!applied.empty())
    build.remedies.push_back(fmt::format("{}: {}", core::join(applied, ", "), remedy.reason));
}

// Asked inside the sandbox, since that is where the tool must be found.
std::string tool_version(const std::string& tool, std::string_view package) {
  const auto output = system::run(system::Sandbox{}.command({tool, "--version"}));
  if (output.exit.ok()) return core::split(output.out, '\n').front();
  throw std::runtime_error(
      fmt::format("git: builds need '{}' under /usr or /opt. Install it with: apt-get install {}",
                  tool, package));
}

Manifest describe(const Build& build) {
  system::check_sandbox();
  tool_version("cmake", "cmake");
  tool_version("ninja", "ninja-build");
  tool_version("ccache", "ccache");
  const auto compiler = [&](const std::string& option, const std::string& usual) {
    const auto chosen = build.options.find(option);
    return chosen == build.options.end() ? tool_version(usual, "g++")
                                         : tool_version(chosen->second, "ITS-PACKAGE");
  };

  Manifest manifest{.spec = build.spec.text(),
                    .origin = "commit " + build.commit.substr(0, 12),
                    .identity = {{"commit", build.commit},
                                 {"architecture", system::architecture()},
                                 {"C compiler", compiler("CMAKE_C_COMPILER", "cc")},
                                 {"C++ compiler", compiler("CMAKE_CXX_COMPILER", "c++")}}};
  manifest.remedies = build.remedies;
  manifest.origin += ", built by " + manifest.identity["C++ compiler"];
  for (const auto& [name, value] : build.options) {
    manifest.identity["option " + name] = value;
    manifest.options.push_back(fmt::format("{}={}", name, value));
  }
  for (const auto& [file, from, to] : build.edits) manifest.identity["edit " + file] += to;
  for (const auto& patch : build.patches) {
    manifest.identity["patches"] += core::sha256(patch.text);
    manifest.options.push_back(
        fmt::format("patch:{}@{}", patch.name, core::short_digest(patch.text)));
  }
  return manifest;
}

// The sources appear by one rename, patched, so that a resumed build can trust them.
void prepare_sources(const Build& build, const fs::path& work, const Cache& cache,
                     core::Progress& progress) {
  const auto partial = work / "source.partial";
  {
    const Repository repository(build.spec, cache, progress);
    const auto machine = share_machine(progress);
    repository.check_out(build.commit, partial);
  }
  for (const auto& patch : build.patches) {
    system::write_file(work / "patch", patch.text);
    run_build_step(git(partial, {"apply", "--whitespace=nowarn", work / "patch"}),
                   work / "build.log", fmt::format("the patch {} does not apply", patch.name));
  }
  // After the patches, which were made against the release as it is.
  for (const auto& [file, from, to] : build.edits) {
    if (fs::is_regular_file(fs::symlink_status(partial / file)))
      system::write_file(partial / file,
                         core::replace_all(system::read_file(partial / file), from, to));
  }
  fs::rename(partial, work / "source");
}

// Ninja starts each line with "[done/total]".
void show_progress(core::Progress& progress, const std::string& line) {
  if (!line.starts_with('[')) return;
  const auto counts = core::split(line.substr(1, line.find(']') - 1), '/');
  const auto done = core::parse_number<double>(counts.front());
  const auto total = core::parse_number<double>(counts.back());
  if (done && total && *total > 0) progress.advance(*done / *total);
}

void compile(const Build& build, const fs::path& work, const fs::path& root, const Cache& cache,
             core::Progress& progress) {
  const auto ccache =
      cache.claim(Area::ccache, "objects", system::FileLock::Mode::shared, progress);
  const bool resumed = fs::exists(work / "build/build.ninja");
  // Every build sees the same paths, so ccache serves one commit's objects to the next.
  const system::Sandbox sandbox{
      .writable = {{"/source", work / "source"},
                   {"/build", work / "build"},
                   {"/prefix", root},
                   {"/ccache", ccache.folder}},
      .environment = {{"CCACHE_DIR", "/ccache"}, {"CCACHE_TEMPDIR", "/tmp"}}};
  for (const auto& [inside, outside] : sandbox.writable) fs::create_directories(outside);

  std::vector<std::string> configure{"cmake", "-S", "/source", "-B", "/build", "-G", "Ninja"};
  for (const auto& [name, value] : build.options) {
    configure.push_back(fmt::format("-D{}={}", name, value));
  }
  configure.insert(configure.end(),
                   {"-DCMAKE_C_COMPILER_LAUNCHER=ccache", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
                    "-DCMAKE_INSTALL_PREFIX=/prefix", "-DCMAKE_INSTALL_LIBDIR=lib"});

  const auto machine = share_machine(progress);
  progress.begin((resumed ? "Resuming the build of " : "Building ") + build.spec.text());
  const auto log = work / "build.log";
  const auto jobs = std::to_string(system::available_cpus().allowed.size());
  // A configuration that was cut short may have cached the results of killed checks.
  if (!resumed) system::reset_folder(work / "build");
  run_build_step(sandbox.command(configure), log, "CMake failed");
  run_build_step(sandbox.command({"ninja", "-C", "/build", "-j", jobs, "install"}), log,
                 "the build failed", std::bind_front(show_progress, std::ref(progress)));
  fs::copy_file(log, root.parent_path() / "build.log");
}

}  // namespace

PendingInstall from_git(const core::Spec& spec, const Cache& cache, core::Progress& progress) {
  Build build{.spec = spec, .options = cmake_options(spec)};
  for (const auto& file : spec.patches) build.patches.push_back(read_patch(file));
  Repository repository(spec, cache, progress);
  for (const auto& patch : build.patches) repository.check_syntax(patch);
  build.commit = repository.resolve();
  for (const auto& remedy : remedies_for(repository, build.commit)) apply(remedy, build);

  return [build, manifest = describe(build), &cache, &progress] {
    const auto make = [&](const fs::path& work, const fs::path& root) {
      if (!fs::exists(work / "source")) prepare_sources(build, work, cache, progress);
      compile(build, work, root, cache, progress);
    };
    return find_or_make(cache, manifest, make, progress);
  };
}

}  // namespace upgate::installs
