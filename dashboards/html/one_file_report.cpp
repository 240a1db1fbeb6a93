// The one-file report: the server's pages, one after another.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "dashboards/html/exports.hpp"
#include "dashboards/html/views.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// A sweep can have a quarter of a million cases. The least important are left out.
constexpr std::size_t most_cases_in_a_file = 10'000;

// A table row, with the tags that upgate.js needs to filter and sort it as the server would.
View file_row(const ListedCase& listed, bool has_many_jobs) {
  auto row = case_row(listed, {});
  Strings tags;
  for (const auto* filter : case_filters) {
    for (const auto& value : listed.tags(filter)) tags.push_back(query_text({{filter, value}}));
  }
  for (const auto* column : figure_columns) {
    if (const auto figure = listed.figure(column))
      tags.push_back(query_text({{column, fmt::format("{}", *figure)}}));
  }
  row.update({{"tags", util::join(tags, "&")}, {"has_many_jobs", has_many_jobs}});
  return row;
}

}  // namespace

std::string html_file(const core::Review& review) {
  const Links links;
  auto cases = list_cases(review);
  const auto left_out = cases.size() - std::min(cases.size(), most_cases_in_a_file);
  cases.resize(cases.size() - left_out);
  const bool has_many_jobs = review.outcomes.size() > 1;
  // Cases are rendered one at a time, since a view takes many times the memory of its HTML.
  std::string rows;
  std::string pages;
  for (const auto& listed : cases) {
    rows += fragment("case_row", file_row(listed, has_many_jobs));
    auto view = case_view(listed, links);
    view.update({{"anchor", anchor_of(*listed.outcome, listed.result->id)},
                 {"has_many_jobs", has_many_jobs}});
    pages += fragment("file_case", view);
  }
  auto view = heading_view(review, links);
  view.update({{"is_file", true},
               {"policy", content_policy(false)},
               {"summary", summary_view(review, links)},
               {"cases", cases_view(review, {}, links)},
               {"left_out", left_out > 0 ? count_text(left_out, "case") : ""},
               {"csv_text", cases_csv(cases)},
               {"json_text", cases_json(cases)}});
  view["rows_html"] = std::move(rows);
  view["pages_html"] = std::move(pages);
  return page("file", view);
}

}  // namespace upgate::dashboards
