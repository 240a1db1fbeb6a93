#include "runners/worker/build.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <future>
#include <map>

#include "installs/build_step.hpp"
#include "installs/seal.hpp"
#include "runners/worker/header_scan.hpp"
#include "system/files.hpp"
#include "util/digest.hpp"
#include "util/embedded.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::runners {

util::EmbeddedFiles worker_sources();

namespace {

const Strings compile_flags{"-std=c++20", "-pipe"};

// kernels/halves.hpp describes the two halves. Some files are in both.
enum class Half { common, binding };

bool is_in(Half half, std::string_view path) {
  if (half == Half::common)
    return !path.starts_with("kernels/api/") && !path.starts_with("kernels/worker/");
  return path.starts_with("kernels/") && !path.starts_with("kernels/reference/") &&
         !path.starts_with("kernels/process/");
}

// Writes all sources, and the file `unit`, which includes the sources of one half. One translation
// unit compiles several times faster than the files do one by one.
void unpack(const fs::path& folder, const std::string& unit, Half half) {
  system::reset_folder(folder);
  std::string whole = half == Half::binding ? "#define UPGATE_BINDING\n" : "";
  for (const auto& file : worker_sources()) {
    fs::create_directories((folder / file.path).parent_path());
    system::write_file(folder / file.path, file.text);
    if (file.path.ends_with(".cpp") && is_in(half, file.path))
      whole += fmt::format("#include \"{}\"\n", file.path);
  }
  system::write_file(folder / unit, whole);
}

void run_compiler(const Toolchain& toolchain, const fs::path& folder, Strings arguments,
                  const std::optional<system::Sandbox>& sandbox = {}) {
  arguments.insert(arguments.begin(), "-I.");
  arguments.insert(arguments.begin(), compile_flags.begin(), compile_flags.end());
  if (toolchain.is_emulated()) arguments.emplace_back("-DUPGATE_EMULATED");
  try {
    installs::run_build_step(toolchain.compile(folder, arguments, sandbox), folder / "build.log",
                             "the worker does not compile against its headers");
  } catch (const installs::BuildError&) {
    // A fault of this machine must never be blamed on the install.
    check_toolchain(toolchain, folder);
    throw;
  }
}

// The common half never sees oneDNN, so it is compiled once for all installs.
fs::path compile_common(const Toolchain& toolchain, const fs::path& folder) {
  auto object = folder / "common.o";
  if (installs::is_sealed(object)) return object;
  unpack(folder, "common.cpp", Half::common);
  try {
    run_compiler(toolchain, folder, {"-O1", "-c", "common.cpp", "-o", object.filename()});
  } catch (const installs::BuildError& error) {
    throw util::Error("cannot compile workers with {}: {}", toolchain.compiler, error.what());
  }
  installs::seal(object);
  return object;
}

// The lines that include every public C header, the main one first. A header that needs a GPU's
// SDK is left out. Its functions are still found among the library's exported symbols.
std::string public_includes(const Toolchain& toolchain, const installs::Tree& tree,
                            const fs::path& folder, const std::optional<system::Sandbox>& sandbox) {
  auto includes = fmt::format("#include <{}.h>\n", tree.name);
  // The headers in oneapi/dnnl come last, and replace the forwarding headers of the same names.
  std::map<fs::path, fs::path> headers;
  for (const auto& header : installs::headers_of(tree)) headers[header.filename()] = header;
  headers.erase(tree.name + ".h");
  for (const auto& [name, header] : headers) {
    try {
      installs::run_build_step(
          toolchain.compile(
              folder, {"-I" + tree.include.string(), "-fsyntax-only", "-xc++", header}, sandbox),
          folder / "headers.log", "it does not compile");
    } catch (const installs::BuildError&) {
      continue;
    }
    includes += fmt::format("#include <{}>\n", header.lexically_relative(tree.include).string());
  }
  return includes;
}

// The worker drives oneTBB itself. An older TBB has another interface, and is left alone.
bool uses_tbb(const Toolchain& toolchain, const installs::Tree& tree) {
  return toolchain.cross_libraries.empty() &&
         util::contains(system::read_file(tree.library), "libtbb.so.12");
}

// A header that this machine lacks must not be blamed on the install.
void require_header(const Toolchain& toolchain, const fs::path& folder, const std::string& header,
                    const char* package) {
  system::write_file(folder / "trial.cpp", fmt::format("#include <{}>\n", header));
  if (!system::run(toolchain.compile(folder, {"-M", "trial.cpp"})).exit.ok())
    throw util::Error(
        "the worker for this threading runtime needs <{}>.\nInstall it with: apt-get install {}",
        header, package);
}

void compile_binding(const Toolchain& toolchain, const installs::Install& install,
                     const fs::path& folder, const std::optional<system::Sandbox>& sandbox) {
  const auto& tree = install.tree;
  unpack(folder, "worker.cpp", Half::binding);
  const auto include = "-I" + tree.include.string();
  const auto includes = public_includes(toolchain, tree, folder, sandbox);
  system::write_file(folder / "headers.cpp", includes);
  run_compiler(toolchain, folder,
               {include, "-E", "-P", "-dD", "headers.cpp", "-o", "declarations.txt"}, sandbox);
  const auto declarations = system::read_file(folder / "declarations.txt");
  // An API that is too old for the worker is upgate's limit, and not a failed build.
  if (tree.name == "mkldnn" && !util::contains(declarations, "mkldnn_rnn_direction_t"))
    throw util::InputError(
        "cannot use {}: it is older than MKL-DNN 0.14, the first that upgate runs.",
        install.manifest.spec);
  system::write_file(folder / "install_names.hpp", names_header(declarations, includes, tree.name));
  Strings arguments{include, "-Og", "-c", "worker.cpp"};
  if (util::contains(declarations, "DNNL_CPU_THREADING_RUNTIME DNNL_RUNTIME_THREADPOOL"))
    require_header(toolchain, folder, "eigen3/unsupported/Eigen/CXX11/ThreadPool", "libeigen3-dev");
  if (uses_tbb(toolchain, tree)) {
    require_header(toolchain, folder, "tbb/global_control.h", "libtbb-dev");
    arguments.emplace_back("-DUPGATE_TBB");
  }
  run_compiler(toolchain, folder, arguments, sandbox);
}

std::string digest_of_sources(const Toolchain& toolchain, bool common_only) {
  auto identity =
      system::run_checked({{toolchain.compiler, "--version"}}) + util::shell_line(compile_flags);
  if (toolchain.is_emulated()) identity += "emulated";
  for (const auto& file : worker_sources()) {
    if (!common_only || is_in(Half::common, file.path)) identity += file.text;
  }
  return util::short_digest(identity);
}

}  // namespace

fs::path build_worker(const installs::Install& install, const installs::Cache& cache,
                      util::Progress& progress, const Toolchain& toolchain,
                      std::optional<system::Sandbox> sandbox) {
  using Mode = system::FileLock::Mode;
  const auto folder = install.claim.folder / ("worker-" + digest_of_sources(toolchain, false));
  auto program = folder / "worker";
  const auto only_builder =
      system::FileLock::acquire(install.claim.folder / "worker.lock", Mode::exclusive);
  if (installs::is_sealed(program) && access(program.c_str(), X_OK) == 0) return program;

  const auto shared =
      cache.claim(installs::Area::ccache, "reference-" + digest_of_sources(toolchain, true),
                  Mode::exclusive, progress);
  const auto machine = installs::share_machine(progress);
  progress.begin("Compiling the worker for " + install.manifest.spec);
  auto common = std::async(std::launch::async, compile_common, toolchain, shared.folder);
  compile_binding(toolchain, install, folder, sandbox);
  // The library may need a newer runtime than the linker sees here. It gets that at launch.
  Strings link{"worker.o", common.get(), "-o", program.filename()};
  util::append(link, {install.tree.library, "-ldl", "-pthread", "-Wl,--allow-shlib-undefined"});
  if (!toolchain.is_emulated()) link.emplace_back("-lbenchmark");
  if (uses_tbb(toolchain, install.tree)) link.emplace_back("-ltbb");
  if (sandbox) sandbox->readable[shared.folder] = shared.folder;
  run_compiler(toolchain, folder, link, sandbox);
  fs::remove(folder / "worker.o");
  installs::seal(program);
  return program;
}

}  // namespace upgate::runners
