// A workload or a case across versions, and the list of those that have a history.
#include <nlohmann/json.hpp>

#include "dashboards/html/views.hpp"
#include "dashboards/wording/headline.hpp"
#include "db/history.hpp"
#include "server/pages/page.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::server {
namespace {

// A series has the name of a case's id or a workload's, however the reader spells it.
std::string series_name(const std::string& typed, bool is_workload) try {
  if (!is_workload) return cases::parse_case(typed).id;
  return workloads::is_built_in(typed) && !workloads::is_suite(typed) ? workloads::load(typed).id
                                                                      : typed;
} catch (const util::InputError&) {
  return typed;
}

View series_part(const Call& call, bool is_workload, const dashboards::Links& links) {
  constexpr int most_series = 50;
  const auto matching = [&](const std::string& text) {
    return db::list_series(
        call.context.database,
        {is_workload, links.with_private, util::words(util::lower(text)), most_series + 1});
  };
  const auto typed = call.request.parameter("q");
  auto found = matching(typed);
  if (found.empty()) found = matching(series_name(typed, is_workload));
  View part{{"name", is_workload ? "Workloads" : "Cases"},
            {"is_case", !is_workload},
            {"is_cut", std::ssize(found) > most_series},
            {"has_rows", !found.empty()}};
  found.resize(std::min<std::size_t>(found.size(), most_series));
  for (const auto& series : found) {
    part["rows"].push_back(
        {{"name", is_workload ? dashboards::workload_title(series.name) : series.name},
         {"link", links.history(series)},
         {"is_private", series.is_private}});
  }
  return part;
}

Response show_series(const Call& call, const dashboards::Links& links) {
  const auto words = call.request.parameter("q");
  const auto parts = View::array({series_part(call, true, links), series_part(call, false, links)});
  return page_response(call, "series",
                       {{"title", "History"},
                        {"q", words},
                        {"with_private", links.with_private},
                        {"privacy", privacy_switch(call, links.with_private)},
                        {"is_empty", words.empty() && parts[0]["has_rows"] == false &&
                                         parts[1]["has_rows"] == false},
                        {"parts", parts}});
}

Response show_history(const Call& call) {
  constexpr int most_entries = 10'000;
  const auto& request = call.request;
  auto& database = call.context.database;
  auto links = links_of(call);
  links.with_private = wants_private(call);
  const bool is_workload = request.query.contains("workload");
  if (!is_workload && !request.query.contains("case")) return show_series(call, links);

  const core::Series named{
      series_name(request.parameter(is_workload ? "workload" : "case"), is_workload), is_workload};
  const auto series = db::find_series(database, named);
  // A private series looks the same as a series that never ran.
  auto entries = series && (!series->is_private || links.with_private)
                     ? db::history_of(database, named, most_entries + 1)
                     : std::vector<core::HistoryEntry>();
  const bool is_cut = std::ssize(entries) > most_entries;
  if (is_cut) entries.pop_back();
  const auto name = is_workload ? dashboards::workload_title(named.name) : named.name;
  return page_response(
      call, "history",
      {{"title", "History of " + name},
       {"name", name},
       {"kind", is_workload ? "Workload" : "Case"},
       {"is_case", !is_workload},
       {"index", links.to("history")},
       {"limit", is_cut ? util::count_text(most_entries) : ""},
       {"history_of", dashboards::history_view(entries, request.number("page", 1, 1, most_entries),
                                               named, links)}});
}

}  // namespace

std::vector<Route> history_pages() { return {{"GET", "/history", Scope::read, show_history}}; }

}  // namespace upgate::server
