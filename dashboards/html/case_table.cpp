// The table of cases, with its form.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "dashboards/html/plots.hpp"
#include "dashboards/html/views.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

View selects_view(const core::Review& review, const std::vector<ListedCase>& all,
                  Parameters query) {
  View selects;
  const auto add = [&](const char* name, const char* label, const auto& choices) {
    View options;
    for (const auto& [value, title] : choices)
      options.push_back({{"value", value}, {"text", title}, {"is_selected", value == query[name]}});
    selects.push_back({{"name", name}, {"label", label}, {"options", options}});
  };
  std::map<std::string, std::size_t> counts{{"", all.size()}};
  for (const auto& listed : all) {
    for (const auto& state : listed.tags("show")) ++counts[state];
  }
  std::vector<std::pair<std::string, std::string>> states(show_choices.begin(), show_choices.end());
  for (auto& [value, title] : states) title += " (" + util::count_text(counts[value]) + ")";
  add("show", "Show", states);

  std::map<std::string, std::string> jobs{{"", "All jobs"}};
  std::map<std::string, std::string> workloads{{"", "All workloads"}};
  for (const auto& [outcome, report] : core::reported(review.outcomes)) {
    jobs.emplace(outcome.name, outcome.name);
    for (const auto& workload : report.workloads) {
      if (!workload.uses.empty()) workloads.emplace(workload.name, workload.name);
    }
  }
  const bool has_workloads = workloads.size() > 1;
  // The query's own value is listed even if the review does not have it.
  jobs.emplace(query["job"], query["job"]);
  workloads.emplace(query["workload"], query["workload"]);
  if (review.outcomes.size() > 1) add("job", "Job", jobs);
  if (has_workloads) add("workload", "Workload", workloads);
  add("sort", "Order", sort_choices);
  return selects;
}

View columns_view(const Parameters& query, const Links& links) {
  View columns;
  for (const auto& [name, first] : {std::pair{"case", "case"},
                                    {"baseline", "-baseline"},
                                    {"candidate", "-candidate"},
                                    {"speedup", "speedup"}}) {
    auto parameters = query;
    auto& sort = parameters["sort"];
    const auto* order = sort == name                      ? "ascending"
                        : sort == std::string("-") + name ? "descending"
                                                          : "";
    sort = sort == name ? std::string("-") + name : *order != 0 ? name : first;
    columns[name] = {{"text", capitalised(name)},
                     {"first", first},
                     {"order", order},
                     {"link", links.cases(parameters)}};
  }
  return columns;
}

}  // namespace

View case_row(const ListedCase& listed, const Links& links) {
  const auto& result = *listed.result;
  const auto& [before, after] = result.sides;
  auto row = speed_figures(result.speed);
  const bool has_none = before.implementation.empty() && after.implementation.empty();
  row.update({{"id", result.id},
              {"link", links.one_case(*listed.outcome, result.id)},
              {"job", listed.outcome->name},
              {"implementation", has_none ? "" : implementation_text(result.sides)},
              {"uses", listed.uses_text()},
              {"state", listed.badge().view()},
              {"blocks", listed.blocks()}});
  return row;
}

View cases_view(const core::Review& review, const Parameters& query, const Links& links) {
  Parameters state;
  for (const auto& [name, value] : query) {
    if (name == "q" || name == "sort" || util::has(case_filters, name)) state[name] = value;
  }
  auto all = list_cases(review);
  View view{{"selects", selects_view(review, all, state)},
            {"columns", columns_view(state, links)},
            {"q", state["q"]},
            {"has_cases", !all.empty()},
            {"action", links.root + links.base + "/cases"},
            {"with_private", links.with_private},
            {"csv", links.to(links.base + "/cases.csv", state)},
            {"json", links.to(links.base + "/cases.json", state)},
            {"page_size", cases_on_a_page},
            {"rows", View::array()}};
  // These filters have no control in the form. Links set them, and the form preserves them.
  for (const auto* name : {"implementation", "finding"}) {
    auto others = state;
    others.erase(name);
    view["chips"].push_back(
        {{"name", name}, {"value", state[name]}, {"link", links.cases(others)}});
  }
  const auto cases = choose_cases(std::move(all), state);
  const auto pages =
      std::max<std::size_t>(1, (cases.size() + cases_on_a_page - 1) / cases_on_a_page);
  const auto asked = query.contains("page") ? util::parse_number<std::size_t>(query.at("page")) : 1;
  const auto page = std::clamp<std::size_t>(asked.value_or(1), 1, pages);
  const auto link_to = [&](std::size_t number) {
    state["page"] = std::to_string(number);
    return number < 1 || number > pages ? "" : links.cases(state);
  };
  view.update({{"count", util::counted(cases.size(), "case")},
               {"is_empty", cases.empty()},
               {"place", fmt::format("Page {} of {}", page, util::count_text(pages))},
               {"previous", link_to(page - 1)},
               {"next", link_to(page + 1)}});
  const auto end = std::min(cases.size(), page * cases_on_a_page);
  for (auto index = (page - 1) * cases_on_a_page; index < end && !links.is_file(); ++index)
    view["rows"].push_back(case_row(cases[index], links));
  return view;
}

}  // namespace upgate::dashboards
