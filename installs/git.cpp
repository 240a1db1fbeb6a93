#include <fmt/core.h>

#include "core/config/target.hpp"
#include "installs/acl.hpp"
#include "installs/build_step.hpp"
#include "installs/commit_path.hpp"
#include "installs/patch.hpp"
#include "installs/remedies.hpp"
#include "installs/repository.hpp"
#include "installs/sources.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "system/sandbox.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::installs {
namespace {

struct Build {
  core::Spec spec;
  Options options;
  std::vector<Patch> patches;
  std::string commit;
  Strings remedies;
  std::vector<Remedy::Edit> edits;
  std::optional<Acl> acl;
  std::optional<system::Confinement> confinement;
  bool is_upstream_release = false;  // a formal one, without patches
};

// Removes the option's other spellings, or oneDNN would take the one that it prefers, not the last.
void set_option(Options& options, const std::string& name, const std::string& value) {
  for (const auto& spelling : spellings_of(name)) options.erase(spelling);
  options[name] = value;
}

Options chosen_options(const core::Spec& spec) {
  Options options;
  for (const auto& typed : spec.cmake_options) {
    const auto option = core::cmake_option(typed);
    const auto equals = option.find('=');
    set_option(options, option.substr(0, equals), option.substr(equals + 1));
  }
  // Frameworks link it statically, but we prove what ran by the file that was loaded.
  for (const auto& spelling : spellings_of("DNNL_LIBRARY_TYPE")) options.erase(spelling);
  return options;
}

Options cmake_options(const core::Spec& spec) {
  Options options{{"CMAKE_BUILD_TYPE", "Release"},
                  {"DNNL_BUILD_EXAMPLES", "OFF"},
                  {"DNNL_BUILD_TESTS", "OFF"},
                  {"DNNL_LIBRARY_TYPE", "SHARED"}};
  if (spec.architecture == core::aarch64) {
    options.insert({{"CMAKE_SYSTEM_NAME", "Linux"},
                    {"CMAKE_SYSTEM_PROCESSOR", "aarch64"},
                    {"CMAKE_C_COMPILER", "aarch64-linux-gnu-gcc"},
                    {"CMAKE_CXX_COMPILER", cross_compiler},
                    {"CMAKE_C_COMPILER_TARGET", "aarch64-linux-gnu"},
                    {"CMAKE_CXX_COMPILER_TARGET", "aarch64-linux-gnu"}});
  }
  if (!spec.acl.empty()) options["DNNL_AARCH64_USE_ACL"] = "ON";
  for (const auto& [name, value] : chosen_options(spec)) set_option(options, name, value);
  return options;
}

// An option that the user chose is kept, but compiler flags are appended.
void apply(const Remedy& remedy, Build& build) {
  Strings applied;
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
    build.remedies.push_back(fmt::format("{}: {}", util::join(applied, ", "), remedy.reason));
}

Manifest describe(const Build& build) {
  check_build_tools();
  const auto compiler = [&](const std::string& option, const std::string& usual) {
    return tool_version(util::value_or(build.options, option, usual),
                        build.options.contains(option) ? "ITS-PACKAGE" : "g++");
  };

  Manifest manifest{
      .spec = build.spec.text(),
      .origin = "commit " + util::short_commit(build.commit),
      .identity = {{"commit", build.commit},
                   {"architecture", build.spec.architecture.empty() ? system::architecture()
                                                                    : build.spec.architecture},
                   {"C compiler", compiler("CMAKE_C_COMPILER", "cc")},
                   {"C++ compiler", compiler("CMAKE_CXX_COMPILER", "c++")}}};
  manifest.remedies = build.remedies;
  manifest.architecture = build.spec.architecture;
  if (const auto& acl = build.acl) {
    manifest.identity["ACL"] = acl->key;
    manifest.options.push_back("acl:" + acl->text());
  }
  manifest.origin += ", built by " + manifest.identity["C++ compiler"];
  for (const auto& [name, value] : build.options) {
    manifest.identity["option " + name] = value;
    manifest.options.push_back(fmt::format("{}={}", name, value));
  }
  for (const auto& [file, from, to] : build.edits) manifest.identity["edit " + file] += to;
  for (const auto& patch : build.patches) {
    manifest.identity["patches"] += util::sha256(patch.text);
    manifest.options.push_back(
        fmt::format("patch:{}@{}", patch.name, util::short_digest(patch.text)));
  }
  return manifest;
}

// The sources appear by one rename, patched, so that a resumed build can trust them.
void prepare_sources(const Build& build, const fs::path& work, const Cache& cache,
                     util::Progress& progress) {
  const auto partial = work / "source.partial";
  {
    const Repository repository(build.spec, cache, progress);
    const auto machine = share_machine(progress);
    repository.check_out(build.commit, partial);
  }
  apply_patches(build.patches, partial, work);
  // The edits come after the patches, which were made against the unedited release.
  for (const auto& [file, from, to] : build.edits) {
    if (fs::is_regular_file(fs::symlink_status(partial / file)))
      system::write_file(partial / file,
                         util::replace_all(system::read_file(partial / file), from, to));
  }
  fs::rename(partial, work / "source");
}

// Ninja starts each line with "[done/total]".
void show_progress(util::Progress& progress, const std::string& line) {
  if (!line.starts_with('[')) return;
  const auto counts = util::split(line.substr(1, line.find(']') - 1), '/');
  const auto done = util::parse_number<double>(counts.front());
  const auto total = util::parse_number<double>(counts.back());
  if (done && total && *total > 0) progress.advance(*done / *total);
}

// A link must not leave the tree, which upgate reads outside the sandbox and shows to workers.
void refuse_escaping_links(const fs::path& root) {
  const auto inside = fs::canonical(root);
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    std::error_code dangling;
    if (entry.is_symlink() &&
        fs::weakly_canonical(entry, dangling).lexically_relative(inside).string().starts_with(".."))
      throw BuildError(fmt::format("it installs a link that leads out of its tree: {}",
                                   entry.path().lexically_relative(root).string()));
  }
}

void configure_build(const Build& build, const system::Sandbox& sandbox, const fs::path& log) {
  Strings configure{"cmake", "-S", "/source", "-B", "/build", "-G", "Ninja"};
  for (const auto& [name, value] : build.options) {
    configure.push_back(fmt::format("-D{}={}", name, value));
  }
  util::append(configure,
               {"-DCMAKE_C_COMPILER_LAUNCHER=ccache", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
                "-DCMAKE_INSTALL_PREFIX=/prefix", "-DCMAKE_INSTALL_LIBDIR=lib"});
  try {
    run_build_step(sandbox.command(configure), log, "CMake failed");
  } catch (const BuildError& error) {
    if (!build.acl || !util::contains(error.what(), "ACL version")) throw;
    throw BuildError(fmt::format("it needs another ACL than {}; move that pin too. {}",
                                 build.acl->text(), error.what()),
                     error.log);
  }
}

// Unconfined builds are the user's own, and share one compiler cache. A confined build could plant
// objects for another, so it writes only to a cache for its very sources. All read the objects of
// upstream's releases, which only those releases write.
std::vector<Claim> add_compiler_cache(const Build& build, system::Sandbox& sandbox,
                                      const Cache& cache, util::Progress& progress) {
  std::vector<Claim> claims;
  const auto claim = [&](const std::string& name) {
    const auto& made = claims.emplace_back(
        cache.claim(Area::ccache, name, system::FileLock::Mode::shared, progress));
    fs::create_directories(made.folder);
    return made.folder;
  };
  auto sources = build.commit;
  for (const auto& patch : build.patches) sources += util::sha256(patch.text);
  sandbox.writable["/ccache"] =
      claim(build.confinement ? "of-" + util::sha256(sources) : "objects");
  sandbox.environment.insert({{"CCACHE_DIR", "/ccache"}, {"CCACHE_TEMPDIR", "/tmp"}});
  if (!build.confinement) return claims;
  (build.is_upstream_release ? sandbox.writable : sandbox.readable)["/releases"] =
      claim("releases");
  sandbox.environment["CCACHE_REMOTE_STORAGE"] =
      build.is_upstream_release ? "file:/releases" : "file:/releases|read-only";
  return claims;
}

void compile(const Build& build, const fs::path& work, const fs::path& root, const Cache& cache,
             util::Progress& progress) {
  const bool resumed = fs::exists(work / "build/build.ninja");
  // Every build sees the same paths, so ccache serves one commit's objects to the next.
  system::Sandbox sandbox{
      .writable = {{"/source", work / "source"}, {"/build", work / "build"}, {"/prefix", root}},
      .confinement = build.confinement.value_or(system::Confinement{})};
  for (const auto& [inside, outside] : sandbox.writable) fs::create_directories(outside);
  const auto ccache = add_compiler_cache(build, sandbox, cache, progress);
  std::optional<AclTree> acl;
  if (build.acl) {
    acl = build_acl(*build.acl, sandbox.confinement, cache, progress);
    sandbox.readable["/acl"] = acl->root;
    sandbox.environment["ACL_ROOT_DIR"] = "/acl";
  }

  const auto machine = share_machine(progress);
  progress.begin((resumed ? "Resuming the build of " : "Building ") + build.spec.text());
  const auto log = work / "build.log";
  const auto jobs = std::to_string(system::available_cpus().allowed.size());
  // A configuration that was cut short may have cached the results of killed checks.
  if (!resumed) system::reset_folder(work / "build");
  configure_build(build, sandbox, log);
  run_build_step(sandbox.command({"ninja", "-C", "/build", "-j", jobs, "install"}), log,
                 build.acl ? fmt::format("the build with ACL {} failed", build.acl->text())
                           : "the build failed",
                 std::bind_front(show_progress, std::ref(progress)));
  if (acl) {
    run_build_step(sandbox.command({"find", "/acl/build", "-maxdepth", "1", "-name", "*.so*",
                                    "-exec", "cp", "-Pt", "/prefix/lib", "{}", "+"}),
                   log, "ACL cannot be put beside it");
  }
  refuse_escaping_links(root);
  fs::copy_file(log, root.parent_path() / "build.log");
}

}  // namespace

void check_build_tools() {
  system::check_sandbox();
  tool_version("cmake", "cmake");
  tool_version("ninja", "ninja-build");
  tool_version("ccache", "ccache");
}

PendingInstall from_git(const core::Spec& spec, const Cache& cache, util::Progress& progress,
                        const std::optional<system::Confinement>& confinement) {
  Build build{.spec = spec, .options = cmake_options(spec), .confinement = confinement};
  if (!spec.acl.empty()) build.acl = resolve_acl(spec, cache, progress);
  for (const auto& file : spec.patches) build.patches.push_back(read_patch(file));
  Repository repository(spec, cache, progress);
  for (const auto& patch : build.patches) repository.check_syntax(patch);
  build.commit = repository.resolve();
  // A commit's id is no sign of upstream, since GitHub also serves those of its forks.
  build.is_upstream_release =
      spec.url.empty() && build.patches.empty() && !release_at(repository, build.commit).empty();
  for (const auto& remedy : remedies_for(repository, build.commit, chosen_options(spec)))
    apply(remedy, build);

  return [build, manifest = describe(build), &cache, &progress] {
    const auto make = [&](const fs::path& work, const fs::path& root) {
      try {
        if (fs::exists(work / "source")) return compile(build, work, root, cache, progress);
      } catch (const BuildError&) {
        // The cached build may be damaged, so only a fresh build can prove that the version fails.
        for (const auto& part : {work / "source", work / "build", work / "build.log", root})
          fs::remove_all(part);
      }
      prepare_sources(build, work, cache, progress);
      compile(build, work, root, cache, progress);
    };
    return find_or_make(cache, manifest, make, progress);
  };
}

}  // namespace upgate::installs
