#pragma once
#include <functional>
#include <memory>

#include "runners/compare/comparison.hpp"
#include "runners/worker/launch.hpp"
#include "system/child.hpp"

// What the benchmarks share.
namespace upgate::benchmarks {

using Arguments = std::vector<std::string>;

// Debian's oneDNN three times: as it is, as a copy of its files, and wrapped by
// planted_slowdowns.hpp.
class Bench {
 public:
  // The copy and the wrapped install are kept in `folder`.
  explicit Bench(const std::filesystem::path& folder = "build/benchmarks/installs",
                 const std::filesystem::path& cache_root = installs::Cache::default_root());

  [[nodiscard]] core::Spec real() const;
  [[nodiscard]] core::Spec copy() const;
  // Makes the wrapped install slow exactly these cases, each by its share. They must be plantable.
  [[nodiscard]] core::Spec plant(
      const std::vector<std::pair<cases::Case, double>>& slowdowns) const;
  [[nodiscard]] core::Spec plant_everywhere(double share) const;

  installs::Cache cache;
  util::Progress quiet;

 private:
  std::filesystem::path folder_;
};

// The default workloads, without the language model, the search and the suite's cases that are only
// checked.
[[nodiscard]] std::vector<core::Workload> timed_defaults();
// ResNet50 in f32 and int8.
[[nodiscard]] std::vector<core::Workload> models();
[[nodiscard]] std::vector<cases::Case> cases_of(const std::vector<core::Workload>& workloads);
// The cases with a unique shape. The wrapper recognises a case only by its shape.
[[nodiscard]] std::vector<cases::Case> plantable(const std::vector<cases::Case>& cases);

// A few lines: the length of the timing pass, the verdict, and each model's speed.
[[nodiscard]] std::string timing_text(const core::Report& report);

// Throws if the worker fails.
core::protocol::Done ask(runners::Launch& launch, const core::protocol::Request& request);

// A process that keeps one CPU busy while it lives.
[[nodiscard]] std::unique_ptr<system::Child> busy_neighbour();

// Runs a benchmark's body as `main`. With too few arguments, prints the usage.
int run_main(int count, char** words, std::size_t fewest, const std::string& usage,
             const std::function<void(const Arguments&)>& body);

}  // namespace upgate::benchmarks
