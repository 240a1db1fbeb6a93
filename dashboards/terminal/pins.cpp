// Pins for a terminal or a CI log.
#include <fmt/core.h>

#include "dashboards/terminal/report.hpp"
#include "util/text.hpp"

namespace upgate::dashboards {
namespace {

std::string location_of(const core::Pin& pin) {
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
    text += "  " + location_of(move.candidate) + "\n";
    for (const auto which : core::both)
      text += fmt::format("      {:9}  {}\n", name_of(which), state_of(move[which]));
  }
  for (const auto& [title, pins] :
       {std::pair{"Unchanged", &changes.kept}, {"Removed", &changes.removed}}) {
    if (!pins->empty()) text += fmt::format("\n{}\n", title);
    for (const auto& pin : *pins)
      text += fmt::format("  {}\n      {}\n", location_of(pin), state_of(pin));
  }
  if (changes.moved.empty() && changes.kept.empty() && changes.removed.empty())
    text += "If there is one that upgate does not see, give it a [[pin]] in upgate.toml.\n";
  return util::printable(text);
}

}  // namespace upgate::dashboards
