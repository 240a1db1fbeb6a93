#include "dashboards/html/labels.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "util/text.hpp"

namespace upgate::dashboards {

const char* tone_name(Tone tone) {
  return std::array{"bad", "good", "unsure", "plain", "busy"}.at(static_cast<std::size_t>(tone));
}

View Badge::view() const { return {{"text", text}, {"tone", tone_name(tone)}}; }

Badge badge_of(const std::optional<Verdict>& verdict) {
  if (!verdict) return {"Running", Tone::busy};
  return {capitalised(name_of(*verdict)),
          std::array{Tone::good, Tone::bad, Tone::unsure}.at(static_cast<std::size_t>(*verdict))};
}

Badge badge_of(core::Reading reading) {
  using enum core::Reading;
  const auto tone = reading == faster       ? Tone::good
                    : reading == slower     ? Tone::bad
                    : reading <= not_slower ? Tone::plain
                                            : Tone::unsure;
  return {name_of(reading), tone};
}

Badge badge_of(const core::Finding& finding) {
  const bool is_new = finding.origin == Origin::introduced;
  const bool is_fixed = finding.origin == Origin::fixed;
  const auto tone =
      finding.blocking || (is_new && (finding.is_failure() || finding.kind == Kind::slower))
          ? Tone::bad
      : is_fixed || finding.kind == Kind::faster ? Tone::good
                                                 : Tone::unsure;
  if (finding.kind == Kind::unsupported && (is_new || is_fixed))
    return {is_new ? "no longer supported" : "newly supported", tone};
  const auto* noun = facts_of(finding.kind).badge;
  return {
      finding.is_defect() || !is_new ? fmt::format("{} {}", name_of(finding.origin), noun) : noun,
      tone};
}

Badge badge_of(const core::Sides<core::Status>& statuses, const core::Speed& speed) {
  if (const auto reading = speed.reading()) return badge_of(*reading);
  const auto word = [](core::Status status) {
    return util::replace_all(name_of(status), "-", " ");
  };
  const auto [before, after] = statuses;
  if (before == core::Status::ok && after == before) return {"ran, not timed"};
  const auto tone = !is_broken(after) ? Tone::plain : before == after ? Tone::unsure : Tone::bad;
  return {before == after ? word(after) : word(before) + " → " + word(after), tone};
}

Badge badge_of(const core::Result& result) {
  if (result.is_only_created()) return {"only created"};
  return badge_of({result.sides.baseline.status, result.sides.candidate.status}, result.speed);
}

View command_view(const char* tool, const std::string& line) {
  return line.empty() ? View() : View{{"tool", tool}, {"line", line}};
}

std::string setting_text(const core::Report& report) {
  return util::join_filled({report.isa, report.threads > 0 ? threads_text(report) : ""}, " · ");
}

std::string setting_text(const std::string& isa, int threads) {
  return util::join_filled({isa, threads > 0 ? util::counted(threads, "thread") : ""}, " · ");
}

}  // namespace upgate::dashboards
