#pragma once
#include <span>
#include <tuple>
#include <vector>

#include "core/report/review.hpp"

// Findings as a reviewer meets them: one for each cause, numbered, in order of consequence.
namespace upgate::core {

// Where a report lists a group.
enum class Part {
  own,        // it reaches the user's workloads
  elsewhere,  // the candidate makes it worse, and it reaches none
  shared,     // pre-existing or flaky
  fixed
};

// Findings with one cause and one effect on the verdict. The pointers lead into the report.
struct Group {
  std::vector<const Finding*> findings;  // worst first
  std::size_t cases = 0;
  int number = 0;
  const Outcome* outcome = nullptr;  // set for a review's groups

  [[nodiscard]] const Finding& first() const { return *findings.front(); }
  // What a reviewer calls all of its findings by.
  [[nodiscard]] const std::string& id() const {
    return findings.size() > 1 ? first().cause : first().id;
  }
  [[nodiscard]] Part part() const;
  // The largest of its findings', as a ratio above 1; empty for a failure.
  [[nodiscard]] std::optional<double> magnitude() const;
  // Equal for groups that differ only in size. A lower rank matters more.
  using Rank = std::tuple<Part, bool, Origin, Kind, bool, bool>;
  [[nodiscard]] Rank rank() const;
};

// By rank, and then the largest first. Gains in speed are left out.
[[nodiscard]] std::vector<Group> groups_of(const Report& report);
// The same for all reports. Each report's numbers go on from those of the report before. A cause
// has one number in all of them, and its groups of one rank stand together.
[[nodiscard]] std::vector<Group> groups_of(const Review& review);

// Numbers the causes in the order of their groups. Those of `earlier` keep their numbers.
void number_findings(Report& report, std::span<const Finding> earlier = {});

}  // namespace upgate::core
