// The one-file report: the server's pages, one after another.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/report/json.hpp"
#include "dashboards/html/exports.hpp"
#include "dashboards/html/views.hpp"
#include "util/digest.hpp"
#include "util/gzip.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

// A sweep can have a quarter of a million cases. More than this never fit.
constexpr std::size_t most_cases_in_a_file = 15'000;
// The worst cases are also there as plain HTML, for a viewer that runs no scripts.
constexpr std::size_t plain_bytes = 300'000;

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
  if (const auto text = listed.findings_text(); !text.empty())
    tags.push_back(query_text({{"text", text}}));
  row.update({{"tags", util::join(tags, "&")}, {"has_many_jobs", has_many_jobs}});
  return row;
}

struct RenderedCase {
  std::string id, anchor, row, page;
};

// One at a time, since a view takes many times the memory of its HTML.
RenderedCase render_case(const ListedCase& listed, bool has_many_jobs) {
  auto view = case_view(listed, {});
  view["has_many_jobs"] = has_many_jobs;
  return {listed.result->id, anchor_of(*listed.outcome, listed.result->id),
          fragment("case_row", file_row(listed, has_many_jobs)), fragment("case", view)};
}

// What upgate.js unpacks: JSON in gzip in base64.
std::string packed(std::span<const ListedCase> cases, std::span<const RenderedCase> rendered) {
  // Similar cases compress better side by side.
  auto by_id = util::map(rendered, [](auto& each) { return &each; });
  std::ranges::sort(by_id, {}, &RenderedCase::id);
  auto pages = View::array();
  for (const auto* each : by_id) pages.push_back({each->anchor, each->page});
  return util::base64(util::gzip(core::json_line({{"rows", util::map(rendered, &RenderedCase::row)},
                                                  {"pages", std::move(pages)},
                                                  {"csv", cases_csv(cases)},
                                                  {"json", cases_json(cases)}})));
}

void add_plain_cases(std::span<const RenderedCase> rendered, View& view) {
  std::string rows;
  std::string pages;
  for (const auto& [id, anchor, row, page] : rendered) {
    if (rows.size() + pages.size() + row.size() + page.size() > plain_bytes) {
      view["are_packed"] = true;
      break;
    }
    rows += row;
    pages += fragment("file_case", {{"anchor", anchor}, {"page_html", page}});
  }
  view.update({{"rows_html", rows}, {"pages_html", pages}});
}

}  // namespace

std::string html_file(const core::Review& review) {
  const Links links;
  const auto cases = list_cases(review);
  auto count = std::min(cases.size(), most_cases_in_a_file);
  const auto rendered = util::map(std::span(cases).first(count), [&](const ListedCase& listed) {
    return render_case(listed, review.outcomes.size() > 1);
  });
  auto view = heading_view(review, links);
  view.update({{"is_file", true},
               {"policy", content_policy(false)},
               {"summary", summary_view(review, links)},
               {"cases", cases_view(review, {}, links)}});
  for (;;) {
    const auto kept = std::span(rendered).first(count);
    add_plain_cases(kept, view);
    view["left_out"] = count < cases.size() ? util::counted(cases.size() - count, "case") : "";
    view["packed_html"] = packed(std::span(cases).first(count), kept);
    auto html = page("file", view);
    if (html.size() <= largest_html_file || count <= cases_on_a_page) return html;
    // A little fewer than would fit if all cases were equally large.
    count = std::max(count * 9 / 10 * largest_html_file / html.size(), cases_on_a_page);
  }
}

}  // namespace upgate::dashboards
