#include "runners/compare/side_checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/findings/findings.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace protocol = core::protocol;
namespace {

constexpr std::size_t most_checked_in_a_launch = 128, most_created_in_a_launch = 1024;
// These limits keep a version that fails everywhere from taking hours: failures of one cause that
// are confirmed in full, hangs of one primitive, and searches for a culprit.
constexpr int most_in_full = 2, most_hangs = 2, most_searches = 4;

// Removes the milliseconds that end each line of a trace, since an emulator's times mean nothing.
void drop_times(core::Side& side) {
  const auto drop = [](std::string& line) {
    if (util::contains(line, "_verbose,")) line.erase(line.rfind(','));
  };
  drop(side.trace);
  std::ranges::for_each(side.symptom.trace, drop);
}

}  // namespace

Checker::Checker(const Worker& worker)
    : worker_(worker.only_creates ? worker : naming_kernels(tracing(worker))) {}

core::Side Checker::check_in(Launch& launch, const cases::Case& checked) const {
  if (worker_.only_creates) return ask_to_check(launch, protocol::Create{checked.problem});
  const TraceReader reader(worker_, checked);
  auto side = ask_to_check(launch, protocol::Check{checked.problem});
  reader.annotate(side);
  if (worker_.is_emulated) drop_times(side);
  return side;
}

core::Side Checker::check_alone(const cases::Case& checked) const {
  Launch launch(worker_);
  auto side = check_in(launch, checked);
  if (is_broken(side.status)) return side;
  launch.finish();
  return launch.failure() ? side_of(launch, side) : side;
}

core::Side Checker::settled(const cases::Case& checked, const core::Side& failed) {
  auto& known = steady_[analysis::cause_of(checked.id, failed.failure(), failed.implementation)];
  auto side = settle(
      failed, [&] { return check_alone(checked); }, known < most_in_full ? usual_in_a_row : 2);
  known += is_broken(side.status) ? 1 : 0;
  hangs_[checked.problem.kind] += side.status == Status::timeout ? 1 : 0;
  return side;
}

// A case that damages the heap may crash a later case, or the worker's exit. Returns whether any of
// these earlier cases fails alone.
bool Checker::find_culprit(std::span<const cases::Case* const> cases, std::span<core::Side> sides) {
  if (cases.empty() || ++searches_ > most_searches) return false;
  bool found = false;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (sides[index].status != Status::ok) continue;
    const auto alone = check_alone(*cases[index]);
    if (!is_broken(alone.status)) continue;
    sides[index] = settled(*cases[index], alone);
    found = found || is_broken(sides[index].status);
  }
  return found;
}

std::size_t Checker::check_together(std::span<const cases::Case* const> cases,
                                    std::span<core::Side> sides) {
  std::size_t count = 0;
  std::optional<core::Side> failed;
  {
    Launch launch(worker_);
    const auto most = worker_.only_creates ? most_created_in_a_launch : most_checked_in_a_launch;
    for (; count < std::min(cases.size(), most) && !failed; ++count) {
      const auto& kind = cases[count]->problem.kind;
      sides[count] =
          hangs_[kind] < most_hangs
              ? check_in(launch, *cases[count])
              : core::Side{.detail = fmt::format("{} cases of --{} had hung", most_hangs, kind)};
      if (is_broken(sides[count].status)) failed = sides[count];
      if (launch.refusal()) return count + 1;  // it has ended the worker
      // After an error, the library may refuse cases that it supports. So this case counts only as
      // the first of a launch, and the next case gets a fresh launch too.
      if (sides[count].refusal == protocol::Refusal::error) return std::max<std::size_t>(count, 1);
    }
    if (!failed) launch.finish();
    if (!failed && launch.failure()) failed = side_of(launch, sides[count - 1]);
  }
  if (!failed) return count;
  auto& last = sides[count - 1] = settled(*cases[count - 1], *failed);
  const bool never_alone = last.flaky && last.failures == 1;
  if (never_alone && find_culprit(cases.first(count - 1), sides)) {
    last.flaky.reset();
    last.failures = 0;
  }
  return count;
}

std::vector<core::Side> Checker::check(std::span<const cases::Case* const> cases,
                                       std::atomic<std::size_t>& done) {
  std::vector<core::Side> sides(cases.size());
  for (std::size_t next = 0; next < cases.size();) {
    const auto count = check_together(cases.subspan(next), std::span(sides).subspan(next));
    next += count;
    done += count;
  }
  return sides;
}

void Checker::recheck(const cases::Case& checked, core::Side& side, int launches,
                      util::Seconds patience) {
  const auto start = Clock::now();
  for (int left = launches; left > 0 && side.status == Status::ok && !side.flaky; --left) {
    if (side.traced_time + (Clock::now() - start) > patience) return;
    const auto again = check_alone(checked);
    const int passed = side.launches;
    if (is_broken(again.status)) side = settled(checked, again);
    side.launches = passed + (is_broken(again.status) ? side.launches : 1);
  }
}

}  // namespace upgate::runners
