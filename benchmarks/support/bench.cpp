#include "benchmarks/support/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "installs/sources.hpp"
#include "system/files.hpp"
#include "util/ranges.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::benchmarks {
namespace fs = std::filesystem;
namespace {

std::string signature_of(const cases::Case& each) {
  const auto& problem = each.problem;
  return fmt::format("{} {} {} {}", problem.sources[0].type,
                     fmt::join(problem.sources[0].dims, "x"), fmt::join(problem.weights.dims, "x"),
                     fmt::join(problem.destination.dims, "x"));
}

core::Spec prefix(const fs::path& folder) { return core::parse_spec("prefix:" + folder.string()); }

}  // namespace

Bench::Bench(const fs::path& folder, const fs::path& cache_root)
    : cache(cache_root), folder_(fs::absolute(folder)) {
  const auto install = installs::from_debian(real(), cache, quiet);
  for (const auto* name : {"copy", "planted"}) {
    system::reset_folder(folder_ / name);
    const auto whole = fs::copy_options::recursive | fs::copy_options::copy_symlinks;
    fs::copy(install.tree.include, folder_ / name / "include", whole);
    fs::copy(install.tree.library.parent_path(), folder_ / name / "lib", whole);
  }
  system::append_file(
      folder_ / "planted/include/dnnl.h",
      fmt::format("#define PLANTED_FILE R\"path({})path\"\n{}",
                  (folder_ / "planted/slowdowns").string(),
                  system::read_file(UPGATE_BENCHMARKS "/support/planted_slowdowns.hpp")));
}

core::Spec Bench::real() const { return core::parse_spec("debian:trixie"); }

core::Spec Bench::copy() const { return prefix(folder_ / "copy"); }

core::Spec Bench::plant(const std::vector<std::pair<cases::Case, double>>& slowdowns) const {
  std::string lines;
  for (const auto& [each, share] : slowdowns)
    lines += fmt::format("{} {}\n", share, signature_of(each));
  system::write_file(folder_ / "planted/slowdowns", lines);
  return prefix(folder_ / "planted");
}

core::Spec Bench::plant_everywhere(double share) const {
  system::write_file(folder_ / "planted/slowdowns", fmt::format("{} *\n", share));
  return prefix(folder_ / "planted");
}

std::vector<core::Workload> timed_defaults() {
  auto all = util::map(workloads::default_names(), workloads::load);
  std::erase_if(all, [](auto& each) {
    return util::has(workloads::optional_names(), each.name) ||
           (each.is_suite && each.timed_cases == 0);
  });
  for (auto& workload : all) {
    if (!workload.is_suite) continue;
    workload.cases.resize(workload.timed_cases);
    workload.layers.resize(workload.timed_cases);
  }
  return all;
}

std::vector<core::Workload> models() {
  return {workloads::load("resnet50:f32"), workloads::load("resnet50:int8")};
}

std::vector<cases::Case> cases_of(const std::vector<core::Workload>& workloads) {
  std::vector<cases::Case> cases;
  for (const auto& workload : workloads) {
    for (const auto& each : workload.cases) {
      if (std::ranges::count(cases, each.id, &cases::Case::id) == 0) cases.push_back(each);
    }
  }
  return cases;
}

std::vector<cases::Case> plantable(const std::vector<cases::Case>& cases) {
  std::vector<cases::Case> distinct;
  std::ranges::copy_if(cases, std::back_inserter(distinct), [&](const cases::Case& each) {
    return each.problem.weights.present() &&
           std::ranges::count(cases, signature_of(each), signature_of) == 1;
  });
  return distinct;
}

std::string timing_text(const core::Report& report) {
  const auto open = std::ranges::count_if(report.cases, [](const core::CaseResult& result) {
    return result.depth == core::Depth::timed && result.ran_on_both() && !result.speed.is_settled();
  });
  auto text = fmt::format("{:.0f} s of timing, {:.1f} % in kernels, {} cases not settled, {}\n",
                          report.timing.value_or(0s).count(),
                          100 * report.kernel_share().value_or(0), open, name_of(report.verdict));
  for (const auto& workload : report.without_suites()) {
    const auto reading = workload.speed.reading();
    text += fmt::format("  {} {} in {} pairs\n", workload.name,
                        speedup_text(workload.speed, reading ? name_of(*reading) : ""),
                        workload.observations.size());
  }
  return text;
}

core::protocol::Done ask(runners::Launch& launch, const core::protocol::Request& request) {
  auto done = launch.ask(request);
  if (!done) throw std::runtime_error("a worker failed");
  return *done;
}

std::unique_ptr<system::Child> busy_neighbour() {
  const auto nowhere = system::Descriptor::append_to("/dev/null");
  return std::make_unique<system::Child>(
      system::Invocation{{system::find_debian_tool("sha256sum", "coreutils"), "/dev/zero"}},
      nowhere, nowhere);
}

int run_main(int count, char** words, std::size_t fewest, const std::string& usage,
             const std::function<void(const Arguments&)>& body) {
  try {
    const Arguments arguments(words + 1, words + count);
    if (arguments.size() < fewest) throw std::runtime_error("usage: " + usage);
    std::cout << std::unitbuf;
    body(arguments);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

}  // namespace upgate::benchmarks
