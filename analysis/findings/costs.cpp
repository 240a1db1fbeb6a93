// Findings on what a version costs apart from its steady speed.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/findings/findings.hpp"
#include "util/text.hpp"

namespace upgate::analysis {
namespace {

using Bytes = std::optional<std::int64_t>;

// The least growth in bytes that is reported for exact sizes: the scratchpad and the library's
// file.
constexpr std::int64_t least_exact_growth = 1'000'000;
// Peak memory varies by a few huge pages between launches.
constexpr std::int64_t least_peak_growth = 8'000'000;
// Another order of summation alone can make the error some times larger.
constexpr double least_error_growth = 16;

std::optional<Finding> grown(Kind kind, const char* what, Bytes before, Bytes after,
                             double threshold, std::int64_t least) {
  if (!before || !after || *after - *before < least) return std::nullopt;
  const double growth = static_cast<double>(*after) / std::max(static_cast<double>(*before), 1.0);
  if (growth <= 1 + threshold) return std::nullopt;
  return Finding{
      .kind = kind,
      .summary = fmt::format("{} grew from {:.1f} MB to {:.1f} MB", what,
                             static_cast<double>(*before) / 1e6, static_cast<double>(*after) / 1e6),
      .growth = growth};
}

std::optional<Finding> scratchpad_of(const core::Sides<core::Side>& sides, double threshold) {
  return grown(Kind::memory, "the scratchpad", sides.baseline.scratchpad,
               sides.candidate.scratchpad, threshold, least_exact_growth);
}

std::optional<Finding> memory_of(const core::Sides<core::Side>& sides, double threshold) {
  const auto& [baseline, candidate] = sides;
  auto peak = grown(Kind::memory, "peak memory", baseline.peak_memory, candidate.peak_memory,
                    threshold, least_peak_growth);
  auto scratchpad = scratchpad_of(sides, threshold);
  if (!peak || !scratchpad) return peak ? peak : scratchpad;
  peak->summary += "; " + scratchpad->summary;
  peak->growth = std::max(peak->growth, scratchpad->growth);
  return peak;
}

std::optional<Finding> startup_of(Kind kind, const char* what, const core::Speed& speed) {
  if (speed.change != Change::slower || !speed.time || !speed.speedup) return std::nullopt;
  const auto [before, after] = *speed.time;
  if (after - before < least_startup_loss) return std::nullopt;
  return Finding{
      .kind = kind,
      .summary = fmt::format("{} went from {:.2f} ms to {:.2f} ms, speedup {}", what,
                             before.count() / 1e6, after.count() / 1e6, core::speedup_text(speed)),
      .growth = 1 / *speed.speedup};
}

// A slower first run is not reported if every run is slower by as much.
bool first_run_stands_out(const core::Result& result, double threshold) {
  return result.speed.change != Change::slower ||
         result.speed.speedup > result.first_run.speedup.value_or(1) * (1 + threshold);
}

}  // namespace

std::optional<Finding> find_slower_creation(const core::Result& result) {
  return startup_of(Kind::creation_time, "creation", result.creation);
}

std::optional<Finding> find_larger_scratchpad(const core::Result& result,
                                              const core::Thresholds& thresholds) {
  return scratchpad_of(result.sides, thresholds[Kind::memory]);
}

std::optional<Finding> find_more_instructions(const core::Result& result,
                                              const core::Thresholds& thresholds) {
  // The call itself costs some thousands, which differ between releases.
  constexpr std::int64_t least_growth = 100'000;
  const auto counts = result.instructions();
  if (!counts || counts->candidate - counts->baseline < least_growth) return std::nullopt;
  const auto growth =
      static_cast<double>(counts->candidate) / static_cast<double>(counts->baseline);
  if (growth <= 1 + thresholds[Kind::instructions]) return std::nullopt;
  const bool is_case = !result.sides.candidate.implementation.empty();
  return Finding{
      .kind = Kind::instructions,
      .summary = fmt::format("it executes {}× the instructions{}", core::ratio_text(growth),
                             is_case ? ", " + implementation_text(result.sides) : ""),
      .growth = growth,
      .cause = is_case ? fallback_cause(result) : ""};
}

std::vector<Finding> find_costs(const core::Result& result, const core::Thresholds& thresholds) {
  std::vector<Finding> findings;
  if (!result.ran_on_both()) return findings;
  const auto add = [&](const std::optional<Finding>& finding) {
    if (finding) findings.push_back(*finding);
  };
  add(memory_of(result.sides, thresholds[Kind::memory]));
  add(find_slower_creation(result));
  if (first_run_stands_out(result, thresholds[Kind::first_run]))
    add(startup_of(Kind::first_run, "the first run", result.first_run));
  return findings;
}

std::optional<Finding> find_lost_accuracy(const core::Result& result) {
  const auto& [baseline, candidate] = result.sides;
  if (!result.ran_on_both() || !baseline.error || !candidate.error) return std::nullopt;
  const double growth = *candidate.error / *baseline.error;
  if (growth < least_error_growth) return std::nullopt;
  return Finding{.kind = Kind::accuracy,
                 .summary = fmt::format(
                     "its relative error grew from {} to {}, within the bound; {}",
                     util::number_text(*baseline.error, 2), util::number_text(*candidate.error, 2),
                     implementation_text(result.sides)),
                 .growth = growth,
                 .cause = fallback_cause(result),
                 .implementation = candidate.implementation};
}

// A cache that is off misses every primitive, so the cause does not name the implementation.
std::optional<Finding> find_cache_miss(const core::Result& result) {
  const auto& [baseline, candidate] = result.sides;
  if (!result.ran_on_both() || baseline.cached != true || candidate.cached != false)
    return std::nullopt;
  return Finding{.kind = Kind::cache,
                 .summary = fmt::format("creating it a second time misses the primitive cache ({})",
                                        candidate.implementation),
                 .cause = "miss",
                 .implementation = candidate.implementation};
}

std::optional<Finding> find_resized_buffer(const core::Sides<core::Side>& sides) {
  for (const auto& [operand, layout, bytes] : sides.candidate.sizes) {
    const auto* before =
        util::find(sides.baseline.sizes, operand, &core::protocol::BufferSize::operand);
    if (before == nullptr || before->bytes == bytes) continue;
    return Finding{
        .kind = Kind::size,
        .summary = fmt::format("the buffer of {}, laid out by {}, went from {} to {} bytes",
                               operand, layout, before->bytes, bytes),
        .growth = static_cast<double>(bytes) / static_cast<double>(before->bytes),
        .cause = layout + (bytes > before->bytes ? " grew" : " shrank")};
  }
  return std::nullopt;
}

std::optional<Finding> find_size(const core::Sides<core::InstallFacts>& installs,
                                 const core::Thresholds& thresholds) {
  return grown(Kind::size, "the library", installs.baseline.size, installs.candidate.size,
               thresholds[Kind::size], least_exact_growth);
}

}  // namespace upgate::analysis
