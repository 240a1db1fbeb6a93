#pragma once
#include <functional>
#include <map>
#include <string>

#include "core/report/history.hpp"
#include "core/report/review.hpp"

namespace upgate::dashboards {

using Parameters = std::map<std::string, std::string>;

// "a=1&b=x%20y", without the parameters whose value is empty.
[[nodiscard]] std::string query_text(const Parameters& parameters);

// Where the pages of one review are. On a server all links are relative, so that a proxy may put
// the server below any path. In the one-file report they are fragments.
struct Links {
  std::string root;  // from this page to the home page, such as "../"; empty in the file
  std::string base;  // from the home page to the review, such as "comparisons/7"
  bool with_private = false;
  bool has_history = false;
  // Where a form posts to bisect the finding; empty if this reader cannot.
  std::function<std::string(const core::Outcome&, const core::Finding&)> bisect;

  [[nodiscard]] bool is_file() const { return root.empty(); }

  // Any page of the server.
  [[nodiscard]] std::string to(const std::string& path, Parameters parameters = {}) const;
  [[nodiscard]] std::string summary() const;
  [[nodiscard]] std::string cases(const Parameters& parameters = {}) const;
  [[nodiscard]] std::string one_case(const core::Outcome& outcome, const std::string& id) const;
  // Empty if there is no history page that this reader may see.
  [[nodiscard]] std::string history(const core::Series& series) const;
};

// The id of a case's element in the one-file report.
[[nodiscard]] std::string anchor_of(const core::Outcome& outcome, const std::string& id);

}  // namespace upgate::dashboards
