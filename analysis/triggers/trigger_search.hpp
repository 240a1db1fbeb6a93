#pragma once
#include <functional>
#include <optional>

#include "cases/case.hpp"
#include "core/report/trigger.hpp"

// Goes from one case that shows a finding to what any case needs in order to show it.
namespace upgate::analysis {

// What one case did.
struct Trial {
  enum class Answer { shows, absent, unknown };  // unknown: it did not run, or had another fault
  Answer answer = Answer::unknown;
  bool is_alike = false;  // it shows the finding so much like the first case that it can replace it
  std::string implementation;
};

// A failure has sharp limits. A slowdown fades, and its limits are found only to about a third.
enum class Limits { exact, rough };

// Makes each feature of `start` as plain as it can be, and then varies the features of that
// smallest case one at a time. So the trigger is true of the cases near it, and a guess for the
// rest. `run` is called once for a case. Empty if the features cannot describe a case that shows
// it.
[[nodiscard]] std::optional<core::Trigger> find_trigger(
    const cases::Case& start, Limits limits, const std::function<Trial(const cases::Case&)>& run);

// `implementation` is the case's, named as in a Trial.
[[nodiscard]] bool meets(const core::Trigger& trigger, const cases::Case& tested,
                         const std::string& implementation);

// Features act on each other, so a case far from the smallest may show the finding and yet miss a
// condition. Eases those conditions. `shown` has the trigger's primitive and implementation.
void widen(core::Trigger& trigger, const cases::Case& shown);

}  // namespace upgate::analysis
