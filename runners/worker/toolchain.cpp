#include "runners/worker/toolchain.hpp"

#include <fmt/core.h>

#include "installs/build_step.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "system/run.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

bool is_foreign(const core::Target& target) {
  return !target.architecture.empty() && target.architecture != system::architecture();
}

// g++-12 has gcc-12 beside it, clang++ has clang, and c++ has cc.
std::string c_compiler_of(const fs::path& compiler) {
  return compiler.parent_path() /
         util::replace_all(compiler.filename(),
                           {{"clang++", "clang"}, {"g++", "gcc"}, {"c++", "cc"}, {"icpx", "icx"}});
}

}  // namespace

system::Invocation Toolchain::compile(const fs::path& folder, Strings arguments,
                                      std::optional<system::Sandbox> sandbox) const {
  arguments.insert(arguments.begin(), compiler);
  if (!sandbox)
    return {.arguments = arguments, .environment = {{"LC_ALL", "C"}}, .directory = folder};
  sandbox->writable[folder] = sandbox->directory = folder;
  return sandbox->command(arguments);
}

Toolchain toolchain_for(const core::Target& target) {
  if (is_foreign(target) && target.architecture != core::aarch64)
    throw util::InputError("cannot run on the target '{}' here. Use native or {}.", target.name,
                           system::architecture());
  Toolchain toolchain;
  if (is_foreign(target)) {
    toolchain.compiler =
        system::find_debian_tool(installs::cross_compiler, "g++-aarch64-linux-gnu");
    const auto libc = system::run_checked({{toolchain.compiler, "-print-file-name=libc.so.6"}});
    toolchain.cross_libraries = {fs::canonical(libc).parent_path()};
  } else {
    toolchain.compiler = system::find_debian_tool("c++", "g++");
  }
  if (!target.emulated_cpu(system::architecture()).empty() && !target.build_only)
    toolchain.emulator = {system::find_debian_tool("qemu-aarch64", "qemu-user")};
  return toolchain;
}

void check_toolchain(const Toolchain& toolchain, const fs::path& folder) {
  const bool is_native = !toolchain.is_emulated();
  system::write_file(folder / "trial.cpp",
                     "#include <span>\nint main() { return std::span<int>().size(); }\n");
  auto compile = toolchain.compile(folder, {"-std=c++20", "trial.cpp", "-o", "trial"});
  if (is_native)
    util::append(compile.arguments, {"-include", "benchmark/benchmark.h", "-lbenchmark"});
  else
    compile.arguments.emplace_back("-static");
  if (const auto compiled = system::run(compile); !compiled.exit.ok())
    throw util::Error(
        "cannot compile workers, which need C++20 and Google Benchmark: {}\n"
        "Install them with: apt-get install {}",
        installs::first_error(compiled.err),
        is_native ? "g++ libbenchmark-dev" : "g++-aarch64-linux-gnu");
  auto trial = toolchain.emulator;
  trial.push_back(folder / "trial");
  try {
    system::run_checked({trial});
  } catch (const std::runtime_error& error) {
    throw util::Error("cannot run a compiled program: {}\n{}", util::trim(error.what()),
                      is_native
                          ? "If that folder's disk is mounted noexec, set UPGATE_CACHE to another."
                          : "Install qemu 7.2 or later with: apt-get install qemu-user");
  }
}

core::Spec with_settings(const core::Target& target, core::Spec spec) {
  if (spec.source != core::Source::git) return spec;
  auto options = target.cmake_options;
  if (!target.compiler.empty()) {
    options.insert(options.begin(), {"CMAKE_CXX_COMPILER=" + target.compiler,
                                     "CMAKE_C_COMPILER=" + c_compiler_of(target.compiler)});
  }
  spec.cmake_options.insert(spec.cmake_options.begin(), options.begin(), options.end());
  if (spec.acl.empty()) spec.acl = target.acl;
  return spec;
}

core::Spec built_for(const core::Target& target, core::Spec spec) {
  if (is_foreign(target)) spec.architecture = target.architecture;
  spec = with_settings(target, std::move(spec));
  if (!spec.acl.empty() && !is_foreign(target) && system::architecture() != core::aarch64)
    throw util::InputError("ACL is for AArch64. Add --target aarch64, or leave out --acl.");
  return spec;
}

std::vector<core::NotTested> unapplied(const core::Target& target,
                                       const core::Sides<core::Spec>& specs) {
  std::vector<core::NotTested> not_tested;
  if (target.compiler.empty() && target.cmake_options.empty() && target.acl.empty())
    return not_tested;
  for (const auto which : core::both) {
    if (specs[which].source == core::Source::git) continue;
    not_tested.push_back({fmt::format("the {} as {} builds it", name_of(which), target.name),
                          specs[which].text() + " came built"});
  }
  return not_tested;
}

}  // namespace upgate::runners
