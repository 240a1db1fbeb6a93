#pragma once
#include <array>

#include "dashboards/html/labels.hpp"
#include "dashboards/html/links.hpp"

// The cases of a review as one list, to be filtered, searched and sorted. upgate.js does the same
// in the one-file report, from the tags, texts and figures that are worked out here.
namespace upgate::dashboards {

// One row of the list. Its pointers lead into the review, which must outlive it.
struct ListedCase {
  const core::Outcome* outcome;
  const core::Report* report;
  const core::CaseResult* result;
  std::vector<std::pair<const core::WorkloadResult*, const core::Use*>> uses;
  std::vector<const core::Finding*> findings;  // worst first

  // The case's failure if there is one, else its speed.
  [[nodiscard]] Badge badge() const;
  [[nodiscard]] bool blocks() const;
  // "resnet50 conv1, bert qkv".
  [[nodiscard]] std::string uses_text() const;
  // The lower-case text that the search box is matched against.
  [[nodiscard]] std::string searched_text() const;
  // The part of that text which a row does not show: ids and symptoms.
  [[nodiscard]] std::string findings_text() const;
  // The values of `filter` that select this case, such as "slower" for "show".
  [[nodiscard]] Strings tags(std::string_view filter) const;
  // The number by which `column` sorts this case; empty if it was not measured.
  [[nodiscard]] std::optional<double> figure(std::string_view column) const;
};

inline constexpr std::array case_filters{"show", "job", "workload", "implementation", "finding"};
inline constexpr std::array figure_columns{"baseline", "candidate", "speedup"};

// The values of `show` and of `sort`, each with its title.
using Choice = std::pair<const char*, const char*>;
inline constexpr auto show_choices =
    std::to_array<Choice>({{"", "All cases"},
                           {"blocking", "Blocking"},
                           {"broken", "New failures"},
                           {"slower", "Slower"},
                           {"faster", "Faster"},
                           {"equivalent", "Equivalent"},
                           {"inconclusive", "None of these three"},
                           {"not-slower", "Not slower"},
                           {"unsettled", "Not settled"},
                           {"timed", "Timed"},
                           {"fixed", "Fixed or newly supported"},
                           {"shared", "Pre-existing or flaky"},
                           {"switched", "Changed implementation"},
                           {"not-run", "Not run on the candidate"}});
inline constexpr auto sort_choices =
    std::to_array<Choice>({{"", "Worst first"},
                           {"case", "Case, A to Z"},
                           {"-case", "Case, Z to A"},
                           {"speedup", "Lowest speedup"},
                           {"-speedup", "Highest speedup"},
                           {"-baseline", "Longest on the baseline"},
                           {"baseline", "Shortest on the baseline"},
                           {"-candidate", "Longest on the candidate"},
                           {"candidate", "Shortest on the candidate"}});

// Worst first.
[[nodiscard]] std::vector<ListedCase> list_cases(const core::Review& review);

// The cases that pass every filter and contain every word of `q`, in the order of `sort`. Throws
// InputError for an unknown value of `show` or `sort`.
[[nodiscard]] std::vector<ListedCase> choose_cases(std::vector<ListedCase> cases,
                                                   const Parameters& query);

}  // namespace upgate::dashboards
