// Decides which side a crash, hang, wrong result or refusal belongs to, and which failures share a
// cause.
#include <fmt/core.h>

#include "analysis/findings/findings.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
using core::SymptomKind;
using core::protocol::Refusal;
namespace {

Kind kind_of(Status status) {
  if (status == Status::crashed) return Kind::crash;
  if (status == Status::wrong) return Kind::wrong_result;
  return status == Status::timeout ? Kind::timeout : Kind::unsupported;
}

std::string failure_text(Which which, const core::Side& side, const core::Failure& failure) {
  const auto* verb = failure.status == Status::crashed   ? "crashed"
                     : failure.status == Status::timeout ? "hung"
                     : failure.status == Status::wrong   ? "is wrong"
                                                         : "does not run it";
  const auto& kernel = failure.symptom.kernel;
  const auto place = failure.status == Status::unsupported
                         ? ""
                         : side.implementation + (kernel.empty() ? "" : ", in " + kernel);
  auto text = fmt::format("the {} {}: {}{}", name_of(which), verb, failure.detail,
                          place.empty() ? "" : " (" + place + ")");
  if (is_broken(failure.status) && side.failures < side.launches)
    text += fmt::format("; in {} of {} launches", side.failures, side.launches);
  return text;
}

// Damage to padding or to an input can go unnoticed for years. If that is all the baseline does, a
// worse failure of the candidate is still new.
bool leaves_values_right(const core::Failure& failure) {
  const auto kind = failure.symptom.kind;
  return kind == SymptomKind::padding || kind == SymptomKind::input;
}

// A bad memory access shows in many ways, depending on the heap's layout.
bool may_be_memory_fault(const core::Side& side) {
  return side.status == Status::crashed || side.symptom.kind == SymptomKind::overrun;
}

bool failed_before(const core::Side& baseline, const core::Side& candidate) {
  // A flaky baseline excuses only a failure with the same status.
  if (!is_broken(baseline.status))
    return baseline.flaky && baseline.flaky->status == candidate.status;
  if (leaves_values_right(candidate.failure())) return true;
  if (leaves_values_right(baseline.failure())) return false;
  return baseline.status == candidate.status || may_be_memory_fault(baseline);
}

}  // namespace

bool is_supported(const core::Side& side) {
  return side.status == Status::ok || (side.status == Status::not_run && side.created);
}

bool is_broken_on_both(const core::Result& result) {
  const auto& [baseline, candidate] = result.sides;
  return is_broken(candidate.status) && failed_before(baseline, candidate);
}

bool is_left_out_of_build(const core::CaseResult& result) {
  return result.of_suite && result.sides.candidate.refusal == Refusal::not_built;
}

std::string cause_of(const std::string& subject, const core::Failure& failure,
                     const std::string& implementation) {
  // Something that the version lacks is one cause, whichever primitive needs it. An error is one
  // cause for each primitive, whichever implementation the other side has.
  if (failure.refusal == Refusal::missing || failure.refusal == Refusal::not_built)
    return failure.detail;
  if (failure.status == Status::unsupported && failure.refusal != Refusal::unimplemented)
    return primitive_of(subject) + " " + failure.detail;
  const auto& symptom = failure.symptom;
  return util::join({primitive_of(subject), cases::gradient_of(subject), implementation,
                     name_of(failure.status), symptom.name(), core::name_of(symptom.phase),
                     failure.status == Status::crashed ? symptom.kernel : ""},
                    " ");
}

std::optional<Finding> failure_of(const std::string& subject,
                                  const core::Sides<core::Side>& sides) {
  const auto& [baseline, candidate] = sides;
  const auto finding = [&](Which which, Origin origin, const core::Failure& failure) {
    const bool refused = failure.status == Status::unsupported;
    const auto& implementation = sides[refused ? other(which) : which].implementation;
    Finding found{.kind = kind_of(failure.status),
                  .origin = origin,
                  .summary = failure_text(which, sides[which], failure),
                  .cause = cause_of(subject, failure, implementation),
                  .implementation = implementation};
    if (refused)
      found.summary += fmt::format("; the {} has {}", name_of(other(which)), implementation);
    if (!refused) found.symptom = failure.symptom;
    return found;
  };

  if (is_broken(candidate.status)) {
    auto found =
        finding(Which::candidate,
                failed_before(baseline, candidate) ? Origin::pre_existing : Origin::introduced,
                candidate.failure());
    if (is_broken(baseline.status) && !baseline.symptom.is_like(candidate.symptom))
      found.summary += "; " + failure_text(Which::baseline, baseline, baseline.failure());
    if (baseline.status == Status::unsupported) found.summary += "; the baseline does not run it";
    return found;
  }
  if (candidate.status == Status::unsupported && is_supported(baseline))
    return finding(Which::candidate, Origin::introduced, candidate.failure());
  for (const auto which : {Which::candidate, Which::baseline}) {
    if (const auto& flaky = sides[which].flaky) return finding(which, Origin::flaky, *flaky);
  }
  const bool got_past = candidate.status == Status::ok ||
                        (candidate.created && baseline.symptom.phase == core::Phase::create);
  if ((got_past && is_broken(baseline.status)) ||
      (is_supported(candidate) && baseline.status == Status::unsupported))
    return finding(Which::baseline, Origin::fixed, baseline.failure());
  return std::nullopt;
}

int gravity_of(const core::Sides<core::Side>& sides) {
  const auto found = failure_of("", sides);
  if (!found) return 0;
  if (found->is(core::Category::refusal)) return found->origin == Origin::introduced ? 4 : 0;
  return std::array{5, 1, 3, 2}.at(static_cast<std::size_t>(found->origin));
}

}  // namespace upgate::analysis
