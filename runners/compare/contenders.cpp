#include "runners/compare/contenders.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <random>
#include <set>

#include "core/versions/build_options.hpp"
#include "installs/build_step.hpp"
#include "installs/sources.hpp"
#include "runners/dispatch/cpuid_table.hpp"
#include "runners/worker/build.hpp"
#include "system/cpu.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

// Some release of oneDNN knows each of these, so they are no typing mistakes even if both versions
// lack them.
constexpr auto released_isas =
    "sse41 avx avx2 avx2_vnni avx2_vnni_2 avx512_mic avx512_mic_4ops avx512_core avx512_core_vnni "
    "avx512_core_bf16 avx512_core_fp16 avx512_core_amx avx512_core_amx_fp16 avx10_1_512 "
    "avx10_1_512_amx avx10_1_512_amx_fp16 avx10_2_512 avx10_2_512_amx_2 avx10_2 avx10_2_amx_2";

Strings build_options(const installs::Install& install) {
  auto options = install.manifest.options;
  for (const auto& each : installs::recorded_options(install.tree)) {
    if (!core::sets_option(options, each)) options.push_back(each);
  }
  return options;
}

int cores_of(const core::Target& target) {
  const auto* cpu = target.pretended_cpu();
  return cpu != nullptr ? cpu->cores : system::available_cpus().cores;
}

// Makes the install readable in the sandbox. A prefix's folders may be links to elsewhere.
void show(const installs::Install& install, system::Sandbox& sandbox) {
  std::vector folders{install.claim.folder, fs::canonical(install.tree.include),
                      install.tree.library.parent_path()};
  for (const auto& folder : install.tree.library_folders) folders.push_back(fs::canonical(folder));
  if (const auto& root = install.manifest.external_root; !root.empty()) folders.emplace_back(root);
  for (const auto& folder : folders) {
    if (!sandbox.shows(folder)) sandbox.readable[folder] = folder;
  }
}

}  // namespace

Comparison with_defaults(Comparison comparison) {
  const auto target = core::find_target(comparison.target, comparison.targets);
  if (comparison.isa.empty()) comparison.isa = target.isa;
  if (comparison.threads == 0) comparison.threads = target.threads;
  return comparison;
}

std::optional<system::Sandbox> sandbox_for(const Comparison& comparison,
                                           const installs::Cache& cache) {
  if (!comparison.confinement) return std::nullopt;
  system::check_sandbox();
  system::Sandbox sandbox{.confinement = *comparison.confinement};
  sandbox.confinement.hidden.push_back(cache.root());
  return sandbox;
}

installs::Claim claim_traces(const installs::Cache& cache, util::Progress& progress) {
  const auto name = fmt::format("{:%Y%m%d-%H%M%S}-{:08x}", fmt::gmtime(std::time(nullptr)),
                                std::random_device()());
  auto claim = cache.claim(installs::Area::traces, name, system::FileLock::Mode::shared, progress);
  fs::create_directories(claim.folder);
  return claim;
}

Contenders::Contenders(const Comparison& comparison, const installs::Cache& cache,
                       util::Progress& progress)
    : target_(core::find_target(comparison.target, comparison.targets)),
      threads_(comparison.threads > 0 ? comparison.threads : cores_of(target_)),
      toolchain_(toolchain_for(target_)) {
  if (toolchain_.is_emulated())
    emulator_ = emulator_for(target_.emulated_cpu(system::architecture()), cache, progress);
  sandbox_ = sandbox_for(comparison, cache);
  install(comparison, cache, progress);
  if (target_.build_only) {
    obstacle_ = {"every case", "the target only builds"};
    return;
  }

  const auto machine = installs::share_machine(progress);
  std::vector<installs::Tree> trees;
  for (const auto which : core::both) {
    if (const auto& install = installs_[which]) trees.push_back(install->tree);
  }
  const auto runtime = choose_runtime(trees, toolchain_.cross_libraries);
  const auto& traces = traces_.emplace(claim_traces(cache, progress)).folder;

  core::Sides<core::protocol::Loaded> loaded;
  for (const auto which : core::both) {
    const std::string name = name_of(which);
    if (const auto& install = installs_[which]; install && !facts_[which].fault) {
      libraries_[which] =
          std::make_unique<LibraryFolder>(traces / (name + "-libraries"), install->tree, runtime);
      workers_[which] = {.command = launcher(which, programs_[which], emulator_),
                         .isa = comparison.isa,
                         .library = install->tree.library,
                         .log = traces / (name + ".log"),
                         .timeout = comparison.timeout,
                         .is_emulated = toolchain_.is_emulated(),
                         .build_options = installs::recorded_options(install->tree)};
      pin_threads(workers_[which].command, threads_);
      if (const auto* cpu = target_.pretended_cpu())
        workers_[which] = on_cpu(workers_[which], cpuid_table_of(*cpu), threads_);
      settings_[which] = {which,          install->tree, libraries_[which]->path(),
                          runtime,        traces,        threads_,
                          comparison.isa, sandbox_};
      loaded[which] = load(which);
    }
    if (const auto& fault = facts_[which].fault; fault && !obstacle_) {
      obstacle_ = {"every case", fmt::format("the {} is unusable", name)};
    }
  }
  for (const auto which : core::both) {
    if (obstacle_ || !workers_[which].only_creates) continue;
    if (const auto why = why_not_on_cpu(which, loaded[which]); !why.empty())
      obstacle_ = {"every case", why};
  }
  if (!obstacle_) check_isa(comparison.isa, loaded);
  if (!obstacle_ && toolchain_.is_emulated() && comparison.budget)
    prepare_counters(cache, progress);
}

// Counts decide nothing, so a comparison goes on without them.
void Contenders::prepare_counters(const installs::Cache& cache, util::Progress& progress) {
  try {
    counting_emulator_ =
        counting_qemu(target_.emulated_cpu(system::architecture()), cache, progress);
  } catch (const std::runtime_error& error) {
    counters_.obstacle = "they need conda-forge's qemu: " + util::split(error.what(), '\n').front();
    return;
  }
  for (const auto which : core::both) {
    auto& worker = counters_.workers[which] = workers_[which];
    worker.command = launcher(which, programs_[which], counting_emulator_);
    // Several threads would spin for a different time in each run.
    worker = sharing_cpus(worker, 1);
  }
}

void Contenders::install(const Comparison& comparison, const installs::Cache& cache,
                         util::Progress& progress) {
  core::Sides<installs::PendingInstall> pending;
  for (const auto which : core::both)
    pending[which] = installs::resolve(built_for(target_, comparison.specs[which]), cache, progress,
                                       comparison.confinement);
  for (const auto which : core::both) {
    auto& facts = facts_[which];
    facts.spec = comparison.specs[which].text();
    try {
      const auto& install = installs_[which].emplace(pending[which]());
      facts.origin = install.manifest.origin;
      facts.build_options = build_options(install);
      facts.remedies = install.manifest.remedies;
      if (sandbox_) show(install, *sandbox_);
      if (!target_.build_only)
        programs_[which] = build_worker(install, cache, progress, toolchain_, sandbox_);
    } catch (const installs::BuildError& error) {
      facts.fault = {Kind::build, error.what(), error.log};
    }
  }
}

system::Invocation Contenders::launcher(Which which, const fs::path& program,
                                        const Emulator& emulator) const {
  auto command = libraries_[which]->command(program);
  command.arguments.insert(command.arguments.begin(), emulator.command.begin(),
                           emulator.command.end());
  if (!sandbox_) return command;
  auto sandbox = *sandbox_;
  sandbox.environment = command.environment;
  if (const auto& package = emulator.package) sandbox.readable[package->root] = package->root;
  sandbox.readable[command.directory] = sandbox.directory = command.directory;
  return sandbox.command(command.arguments);
}

system::Output Contenders::run_program(Which which, const std::string& source,
                                       int most_runs) const {
  const auto& tree = settings_[which].tree;
  const system::ScratchFolder folder(libraries_[which]->path() / "program");
  system::write_file(folder.path() / "program.cpp", source);
  const auto compile =
      toolchain_.compile(folder.path(),
                         {"-std=c++11", "-I" + tree.include.string(), "program.cpp", tree.library,
                          "-Wl,--allow-shlib-undefined"},
                         sandbox_);
  installs::run_build_step(compile, workers_[which].log, "the compiler failed");
  auto command = launcher(which, folder.path() / "a.out", emulator_);
  pin_threads(command, threads_);
  if (const auto& isa = workers_[which].isa; !isa.empty())
    command.environment["DNNL_MAX_CPU_ISA"] = util::upper(isa);
  auto output = system::run(command);
  while (--most_runs > 0 && output.exit.ok()) output = system::run(command);
  return output;
}

core::protocol::Loaded Contenders::load(Which which) {
  const auto& worker = workers_[which];
  auto& facts = facts_[which];
  // One failure may be the machine's fault, so loading is tried twice.
  auto attempt = std::make_unique<Launch>(worker);
  if (attempt->failure()) attempt = std::make_unique<Launch>(worker);
  const auto& launch = *attempt;
  facts.trace_file = worker.log;
  if (const auto& failure = launch.failure()) {
    if (failure->refusal == core::protocol::Refusal::too_slow)
      throw util::Error("cannot load {}: {}.", facts.spec, failure->detail);
    const auto complaint = installs::first_error(system::read_file(worker.log));
    // The loader prints these if a library is missing from this machine, or too old.
    if (util::contains(complaint, "error while loading shared") ||
        util::contains(complaint, "' not found")) {
      throw util::InputError(
          "cannot load {} on this machine: {}\nInstall what it needs, or add its "
          "folder to LD_LIBRARY_PATH.",
          facts.spec, complaint.substr(complaint.find(": ") + 2));
    }
    facts.fault = {Kind::crash, util::trim(fmt::format("{}\n{}", failure->detail, complaint))};
    return {};
  }
  const auto& loaded = launch.loaded();
  facts.version = loaded.version;
  facts.commit = loaded.commit;
  facts.library = loaded.library;
  facts.sha256 = util::sha256_of_file(loaded.library);
  facts.size = fs::file_size(loaded.library);
  facts.runtime = loaded.runtime;
  facts.threading = loaded.threading;
  facts.isa = loaded.isa;
  facts.threads = loaded.threads;
  return loaded;
}

void Contenders::check_isa(const std::string& isa,
                           const core::Sides<core::protocol::Loaded>& loaded) {
  if (isa.empty()) return;
  std::set known(loaded.baseline.isas.begin(), loaded.baseline.isas.end());
  known.insert(loaded.candidate.isas.begin(), loaded.candidate.isas.end());
  if (!known.contains(isa) && !util::has(util::words(released_isas), isa))
    throw util::InputError("neither version knows the ISA '{}'. Use one of: {}.", isa,
                           fmt::join(known, ", "));
  for (const auto which : core::both) {
    if (loaded[which].isa_as_asked) continue;
    const bool has_it = util::has(loaded[which].isas, isa);
    obstacle_ = {"the ISA " + isa,
                 has_it ? fmt::format("the {} cannot provide it on this CPU, and would run {}",
                                      name_of(which), loaded[which].isa)
                        : fmt::format("the {}, oneDNN {}, does not have it", name_of(which),
                                      loaded[which].version)};
  }
}

}  // namespace upgate::runners
