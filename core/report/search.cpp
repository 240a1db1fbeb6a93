#include "core/report/search.hpp"

#include <fmt/core.h>

#include "core/versions/spec.hpp"
#include "util/text.hpp"

namespace upgate::core {

std::string Tried::text() const {
  const auto ref = spec.substr(spec.find_last_of("#:") + 1);
  const bool is_git = spec.starts_with("git:");
  const auto facts =
      util::join_filled({is_git || spec.starts_with("conda:") ? "" : version, extras}, ", ");
  const auto name = !is_git ? spec : looks_like_commit(ref) ? util::short_commit(ref) : ref;
  return facts.empty() ? name : fmt::format("{} ({})", name, facts);
}

Bisection public_part(Bisection bisection) {
  for (auto& change : bisection.changes) {
    if (!change.is_private) continue;
    const auto& whole = change.finding;
    change.finding = {.kind = whole.kind,
                      .origin = whole.origin,
                      .workload = whole.workload,
                      .summary = "the details are private",
                      .growth = whole.growth};
    change.next = change.shrunk = change.bug_report = "";
  }
  std::erase_if(bisection.notes, [](auto& note) { return !note.private_workload.empty(); });
  return bisection;
}

}  // namespace upgate::core
