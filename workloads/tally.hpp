#pragma once
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "core/workload.hpp"
#include "util/error.hpp"

// Counts the calls that a reader finds in a file, and makes a workload of them.
namespace upgate::workloads {

// Each call is either replayed or skipped with a reason. Of too many cases, the
// heaviest are kept: by logged time first, and then by calls times work.
class Tally {
 public:
  // A list is there to be run whole, while a log's lightest cases hardly count.
  static constexpr std::size_t most_cases = 10'000, most_listed_cases = 50'000;
  static constexpr std::int64_t most_calls = 1'000'000'000'000;  // of one case or reason

  struct Count {
    std::int64_t calls = 0;
    util::Milliseconds logged{};
    void add(std::int64_t more, util::Milliseconds time = {});
    // Undoes one call. What has no calls in the end is left out of the workload.
    void take_back(util::Milliseconds time);
  };

  // The heaviest cases are found exactly while all distinct cases fit into `most_bytes`. Whenever
  // they do not, the lighter half is skipped. A skipped case that comes again is counted anew.
  explicit Tally(std::size_t most_bytes = 48 << 20) : most_bytes_(most_bytes) {}

  // Each returns the count to add to, which is valid until evictions() rises. A line that does not
  // parse is skipped. A case or reason keeps its first `layer`, `implementation` or `place`.
  Count& replay(const std::string& line, const std::string& layer = {},
                const std::string& implementation = {}, const std::string& place = {});
  Count& replay(const cases::Case& parsed, const std::string& layer,
                const std::string& implementation);
  // A reason should hold no shapes, so that calls can share it.
  Count& skip(std::string reason, core::SkipKind kind = core::SkipKind::cpu_work,
              const std::string& place = {});
  Count& skip(const util::CaseError& error, const std::string& place = {});
  void note(const std::string& text);

  [[nodiscard]] std::size_t evictions() const { return evictions_; }

  // The workload has no name yet.
  [[nodiscard]] core::Workload finish(std::size_t limit = most_cases) &&;

 private:
  using Weight = std::pair<util::Milliseconds, double>;  // logged time, and calls times work

  struct Reason : Count {
    std::string place;
    core::SkipKind kind;
  };
  struct Candidate : Count {
    std::string layer, implementation;
    std::size_t order = 0;  // of first use
    double work = 0;        // of one call
    Weight lost;            // the most that earlier evictions can have taken from this case

    [[nodiscard]] Weight weight() const {
      return {logged + lost.first, static_cast<double>(calls) * work + lost.second};
    }
  };
  using Candidates = std::unordered_map<std::string, Candidate>;  // by the case's id

  void keep_heaviest(std::size_t count);

  Candidates candidates_;
  std::size_t most_bytes_, bytes_ = 0, entered_ = 0, evictions_ = 0;
  Count evicted_;
  Weight heaviest_evicted_;
  std::map<std::string, Reason> reasons_;
  std::set<std::string> notes_;
};

}  // namespace upgate::workloads
