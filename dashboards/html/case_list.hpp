#pragma once
#include <span>

#include "dashboards/html/labels.hpp"
#include "dashboards/html/links.hpp"

// The cases of a review as one list, to be filtered, searched and sorted. upgate.js does the same
// in the one-file report, from the tags, texts and figures that are worked out here.
namespace upgate::dashboards {

// It points into the review.
struct ListedCase {
  const core::Outcome* outcome;
  const core::Report* report;
  const core::CaseResult* result;
  std::vector<std::pair<const core::WorkloadResult*, const core::Use*>> uses;
  std::vector<const core::Finding*> findings;  // worst first

  // Its failure, if it has one; else its speed.
  [[nodiscard]] Badge badge() const;
  [[nodiscard]] bool blocks() const;
  // "resnet50 conv1, bert qkv".
  [[nodiscard]] std::string uses_text() const;
  // What a search looks in, in lower case.
  [[nodiscard]] std::string searched_text() const;
  // The values of a filter that it passes, such as "slower" of "show".
  [[nodiscard]] std::vector<std::string> tags(std::string_view filter) const;
  // What the column is sorted by; empty if it was not measured.
  [[nodiscard]] std::optional<double> figure(std::string_view column) const;
};

inline constexpr std::array case_filters{"show", "job", "workload", "implementation", "finding"};
inline constexpr std::array figure_columns{"baseline", "candidate", "speedup"};

// The values of `show` and of `sort`, each with its title.
using Choice = std::pair<const char*, const char*>;
[[nodiscard]] std::span<const Choice> show_choices();
[[nodiscard]] std::span<const Choice> sort_choices();

// Worst first.
[[nodiscard]] std::vector<ListedCase> list_cases(const core::Review& review);

// Those that pass each filter and have every word of `q`, in the order of `sort`. Throws InputError
// for a `show` or a `sort` that is none of the choices.
[[nodiscard]] std::vector<ListedCase> choose_cases(std::vector<ListedCase> cases,
                                                   const Parameters& query);

}  // namespace upgate::dashboards
