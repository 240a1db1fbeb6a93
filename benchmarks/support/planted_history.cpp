#include "benchmarks/support/planted_history.hpp"

#include <fmt/core.h>

#include "system/files.hpp"
#include "system/git.hpp"
#include "system/run.hpp"
#include "util/text.hpp"

namespace upgate::benchmarks {
namespace fs = std::filesystem;

PlantedHistory::PlantedHistory(fs::path folder, const installs::Tree& real)
    : folder_(std::move(folder)) {
  system::reset_folder(folder_);
  const auto whole = fs::copy_options::recursive | fs::copy_options::copy_symlinks;
  fs::copy(real.include, folder_ / "include", whole);
  fs::create_directory(folder_ / "lib");
  for (const auto& file : system::list_folder(real.library.parent_path())) {
    if (util::fits_any(file.filename(), {"libdnnl.so*", "libOpenCL.so*"}))
      fs::copy(file, folder_ / "lib" / file.filename(), whole);
  }
  system::append_file(folder_ / "include/dnnl.h",
                      "#include \"planted_faults.h\"\n" +
                          system::read_file(UPGATE_BENCHMARKS "/support/planted_faults.hpp"));
  system::write_file(folder_ / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(planted NONE)
add_custom_target(compiled ALL cc -fsyntax-only ${PROJECT_SOURCE_DIR}/kernel.c)
install(DIRECTORY include lib DESTINATION .)
)");
  git({"init", "--quiet", "--initial-branch=main"});
}

std::string PlantedHistory::commit(const std::string& faults, const std::string& subject) {
  system::write_file(folder_ / "include/planted_faults.h",
                     fmt::format("#define PLANTED_FAULTS \"{}\"\n", faults));
  system::write_file(folder_ / "kernel.c",
                     fmt::format("int revision = {}{};\n", ++commits_,
                                 util::contains(faults, "unbuildable") ? " +" : ""));
  git({"add", "--all"});
  git({"commit", "--quiet", "--message=" + subject});
  return git({"rev-parse", "HEAD"});
}

std::string PlantedHistory::git(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(),
                   {"-c", "user.name=planted", "-c", "user.email=planted@example.org", "-c",
                    "commit.gpgsign=false", "-c", "tag.gpgsign=false", "-c", "core.compression=1"});
  auto command = system::git(folder_, arguments);
  for (const auto* name : {"GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"})
    command.environment[name] = fmt::format("@{} +0000", 1'700'000'000 + commits_);
  return system::run_checked(command);
}

std::string PlantedHistory::spec(const std::string& ref) const {
  return fmt::format("git:{}#{}", folder_.string(), ref);
}

}  // namespace upgate::benchmarks
