#pragma once
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include "core/workload.hpp"
#include "util/error.hpp"

namespace upgate::workloads {

// A reader met calls that upgate does not replay. The message says why, and holds no shapes.
struct Unreplayable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Counts a file's calls into a workload. Each call is either replayed or skipped with a reason.
// Past `most_cases` it keeps the heaviest: by logged time, and else by calls times work.
class Tally {
 public:
  static constexpr std::size_t most_cases = 10'000;
  static constexpr std::int64_t most_calls = 1'000'000'000'000;  // of one case or reason

  struct Count {
    std::int64_t calls = 0;
    util::Milliseconds logged{};
    void add(std::int64_t more, util::Milliseconds time = {});
  };

  // The choice is exact while all distinct cases fit into `most_bytes`. Whenever they do not, the
  // lighter half is skipped, and a case that comes again is counted from there on.
  explicit Tally(std::size_t most_bytes = 48 << 20) : most_bytes_(most_bytes) {}

  // Each returns the count to add to, which stays in place until `evictions` rises. A line that is
  // no case is skipped. Of `layer`, `implementation` and `place`, the first that is given is kept.
  Count& replay(const std::string& line, const std::string& layer = {},
                const std::string& implementation = {}, const std::string& place = {});
  Count& replay(const cases::Case& parsed, const std::string& layer,
                const std::string& implementation);
  Count& skip(std::string reason, const std::string& place = {});
  Count& skip(const util::CaseError& error, const std::string& place = {});
  void note(const std::string& text);

  [[nodiscard]] std::size_t evictions() const { return evictions_; }

  // Without a name.
  [[nodiscard]] core::Workload finish() &&;

 private:
  using Weight = std::pair<util::Milliseconds, double>;  // logged time, and calls times work

  struct Reason : Count {
    std::string place;
  };
  struct Candidate : Count {
    std::string layer, implementation;
    std::size_t order = 0;  // of first use
    double work = 0;        // of one call
    Weight lost;            // the most that earlier evictions can have taken from it

    [[nodiscard]] Weight weight() const;
  };
  using Candidates = std::unordered_map<std::string, Candidate>;  // by case

  void keep_heaviest(std::size_t count);

  Candidates candidates_;
  std::size_t most_bytes_, bytes_ = 0, entered_ = 0, evictions_ = 0;
  Weight heaviest_evicted_;
  std::map<std::string, Reason> reasons_;
  std::set<std::string> notes_;
};

}  // namespace upgate::workloads
