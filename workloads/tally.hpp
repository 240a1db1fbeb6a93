#pragma once
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include "core/workload.hpp"

namespace upgate::workloads {

// A reader met calls that upgate does not replay. The message says why, and holds no shapes.
struct Unreplayable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Counts a file's calls into a workload. Each call is either replayed or skipped with a reason.
class Tally {
 public:
  static constexpr std::size_t most_cases = 10'000;
  static constexpr std::int64_t most_calls = 1'000'000'000'000;  // of one case or reason

  struct Count {
    std::int64_t calls = 0;
    core::Milliseconds logged{};
    void add(std::int64_t more, core::Milliseconds time = {});
  };

  // Each returns the count to add to, which stays in place. A line that is no case, or one too
  // many, is skipped. Of `layer`, `implementation` and `place`, the first that is given is kept.
  Count& replay(const std::string& line, const std::string& layer = {},
                const std::string& implementation = {}, const std::string& place = {});
  Count& skip(std::string reason, const std::string& place = {});
  void note(const std::string& text);

  // Without a name.
  [[nodiscard]] core::Workload finish() &&;

 private:
  struct Reason : Count {
    std::string place;
  };

  core::Workload workload_;
  std::unordered_map<std::string, Count> counts_;  // by case
  std::map<std::string, Reason> reasons_;
  std::set<std::string> notes_;
};

}  // namespace upgate::workloads
