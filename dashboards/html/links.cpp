#include "dashboards/html/links.hpp"

#include "util/digest.hpp"
#include "util/url.hpp"

namespace upgate::dashboards {
namespace {

std::string with_query(const std::string& path, const Parameters& parameters) {
  const auto query = query_text(parameters);
  return query.empty() ? path : path + "?" + query;
}

}  // namespace

std::string query_text(const Parameters& parameters) {
  std::string text;
  for (const auto& [name, value] : parameters) {
    if (value.empty()) continue;
    text.append(text.empty() ? "" : "&").append(name).append("=");
    text += util::percent_encoded(value);
  }
  return text;
}

std::string Links::to(const std::string& path, Parameters parameters) const {
  if (with_private) parameters["private"] = "true";
  return with_query(root + path, parameters);
}

std::string Links::summary() const { return is_file() ? "#summary" : to(base); }

std::string Links::cases(const Parameters& parameters) const {
  return is_file() ? with_query("#cases", parameters) : to(base + "/cases", parameters);
}

std::string Links::one_case(const core::Outcome& outcome, const std::string& id) const {
  return is_file() ? "#" + anchor_of(outcome, id)
                   : to(base + "/case", {{"job", outcome.name}, {"id", id}});
}

std::string Links::history(const core::Series& series) const {
  if (!has_history || (series.is_private && !with_private)) return {};
  return to("history", {{series.is_workload ? "workload" : "case", series.name}});
}

std::string anchor_of(const core::Outcome& outcome, const std::string& id) {
  return "case-" + util::short_digest(outcome.name + "\n" + id);
}

}  // namespace upgate::dashboards
