// Pins and reviews for a terminal or a CI log.
#include <fmt/core.h>

#include "dashboards/terminal/report.hpp"
#include "dashboards/wording/headline.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

std::string place_of(const core::Pin& pin) {
  const bool file_names_it = pin.file.ends_with(pin.name);
  return pin.file + (file_names_it ? "" : ", " + pin.name) +
         (pin.architecture.empty() ? "" : ", for " + pin.architecture);
}

std::string state_of(const core::Pin& pin) {
  return pin.text() + (pin.problem.empty() ? "" : ": " + pin.problem);
}

}  // namespace

std::string terminal_text(const core::PinChanges& changes) {
  std::string text = changes.moved.empty() ? "No oneDNN pin moved.\n" : "Moved\n";
  for (const auto& move : changes.moved) {
    text += "  " + place_of(move.candidate) + "\n";
    for (const auto which : core::both)
      text += fmt::format("      {:9}  {}\n", name_of(which), state_of(move[which]));
  }
  for (const auto& [title, pins] :
       {std::pair{"Unchanged", &changes.kept}, {"Removed", &changes.removed}}) {
    if (!pins->empty()) text += fmt::format("\n{}\n", title);
    for (const auto& pin : *pins)
      text += fmt::format("  {}\n      {}\n", place_of(pin), state_of(pin));
  }
  if (changes.moved.empty() && changes.kept.empty() && changes.removed.empty())
    text += "If there is one that upgate does not see, give it a [[pin]] in upgate.toml.\n";
  return util::printable(text);
}

std::string terminal_text(const core::Review& review, bool colour,
                          const std::function<std::string(std::size_t)>& text_of) {
  auto text = headline(review) + "\n";
  for (const auto& [file, versions] : review.subjects)
    text += fmt::format("{}: {} → {}\n", file, versions.baseline, versions.candidate);
  if (!review.remarks.empty()) text += "\nBranch policy\n";
  for (const auto& remark : review.remarks) {
    text += fmt::format("  {}, {}\n      {}\n", remark.id, effect_of(remark), remark.summary);
    for (const auto& detail : remark.details) text += "      " + detail + "\n";
  }
  if (!review.not_tested.empty()) text += "\n" + not_tested_section(review.not_tested);
  text = (review.verdict ? verdict_text(*review.verdict, colour) : "RUNNING") + "  " +
         util::printable(text);
  for (std::size_t index = 0; index < review.outcomes.size(); ++index) {
    const auto& outcome = review.outcomes[index];
    text += util::printable(fmt::format("\n=== {} ===\n", outcome.name)) +
            (outcome.report ? text_of(index) : util::printable(headline(outcome)) + "\n");
  }
  return text;
}

}  // namespace upgate::dashboards
