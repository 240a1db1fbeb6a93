// Decides which statuses, comments and labels a pull request gets.
#include "dashboards/markdown/documents.hpp"
#include "dashboards/markdown/markup.hpp"
#include "dashboards/wording/headline.hpp"
#include "server/bot/pull_sync.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::server {
using forge::Update;
namespace {

using Updates = std::vector<Update>;

Update status_of(const core::Review& review, const std::string& context,
                 const std::optional<core::Verdict>& verdict, const std::string& description) {
  constexpr std::array states{"success", "failure", "error"};
  return {Update::status,
          context,
          dashboards::one_line(description, Update::longest_description),
          review.commit,
          verdict ? states.at(static_cast<std::size_t>(*verdict)) : "pending",
          review.link};
}

void end_old_statuses(const core::Review& review, PullDisplay& shown, Updates& updates) {
  if (std::exchange(shown.head, review.commit) == review.commit) return;
  for (auto& [context, status] : std::exchange(shown.statuses, {})) {
    if (status.state != "pending") continue;
    status.state = "error";
    status.text = "Superseded by " + util::short_commit(review.commit);
    updates.push_back(status);
  }
}

void show_statuses(const core::Review& review, PullDisplay& shown, Updates& updates) {
  const auto whole = [&](const std::string& context) {
    return status_of(review, context, review.verdict, dashboards::headline(review));
  };
  std::map<std::string, Update> wanted{{"upgate", whole("upgate")}};
  // A status cannot be deleted, so the status of a job that is gone follows the overall verdict.
  for (const auto& [context, status] : shown.statuses) wanted[context] = whole(context);
  for (const auto& outcome : review.outcomes) {
    const auto context = "upgate/" + outcome.name;
    wanted[context] = status_of(review, context, outcome.verdict(), dashboards::headline(outcome));
  }
  for (const auto& [context, status] : wanted) {
    if (shown.statuses[context] != status) updates.push_back(status);
  }
  shown.statuses = std::move(wanted);
}

// The first comment waits for a verdict, since its edits will notify nobody.
void show_comments(const core::Review& review, bool is_judged, PullDisplay& shown,
                   Updates& updates) {
  if (shown.comment.empty() && !is_judged) return;
  const auto text = dashboards::markdown(review);
  if (const auto digest = util::sha256(text); std::exchange(shown.comment, digest) != digest)
    updates.push_back({Update::review, "review", text});
  if (!is_judged || !review.verdict) return;
  const auto before = std::exchange(shown.verdict, name_of(*review.verdict));
  if (!before.empty() && before != shown.verdict) {
    updates.push_back({Update::comment, "notice " + util::short_digest(util::random_secret()),
                       dashboards::markdown_notice(review, before)});
  }
}

}  // namespace

Updates updates_for(const core::Review& review, const Validation& validation, bool is_abandoned,
                    PullDisplay& shown) {
  const bool has_problem = !review.problem.empty();
  const bool is_upgrade = !review.subjects.empty() || validation.has_lost_pin ||
                          (has_problem && !shown.comment.empty());
  const bool is_judged = is_upgrade && review.verdict && !is_abandoned;
  const auto label =
      is_judged ? validation.labels.at(static_cast<std::size_t>(*review.verdict)) : "";
  const auto old_label = is_abandoned ? label : std::exchange(shown.label, label);

  Updates updates;
  // The old label goes first, since it describes an older commit.
  if (old_label != label && !old_label.empty()) updates.push_back({Update::unlabel, old_label});
  end_old_statuses(review, shown, updates);
  if (is_upgrade || has_problem || validation.always_reports || !shown.statuses.empty())
    show_statuses(review, shown, updates);
  show_comments(review, is_judged, shown, updates);
  if (old_label != label && !label.empty()) updates.push_back({Update::label, label});
  return updates;
}

}  // namespace upgate::server
