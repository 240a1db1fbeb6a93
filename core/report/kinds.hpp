#pragma once
#include <algorithm>
#include <array>
#include <string>

#include "core/json/fields.hpp"

// The kinds of finding. A new kind needs an enumerator, a row of `finding_kinds`, and the code in
// analysis/findings that detects it.
namespace upgate::core {

// Worst first, which is the order of every list of findings.
enum class Kind {
  build,
  crash,
  wrong_result,
  timeout,
  unsupported,
  slower,
  fallback,
  memory,
  creation_time,
  first_run,
  size,
  api,
  faster
};

// Code that treats kinds differently asks for their category.
enum class Category {
  breakage,  // something does not build, crashes, hangs or is wrong
  refusal,   // the library does not run a case; counted by cases, and not by causes
  fallback,  // a case runs a slow reference implementation
  speed,     // the steady speed changed; the policy has rules of its own for this
  cost,      // anything else that an upgrade costs; always new, and never bisected
};

struct Noun {
  const char* one = nullptr;
  const char* many = nullptr;

  // "1 new crash", "2 new crashes".
  [[nodiscard]] std::string counted(std::size_t count) const {
    return std::to_string(count) + " " + (count == 1 ? one : many);
  }
};

struct KindFacts {
  Kind kind{};
  const char* name{};  // in JSON, in finding ids and in upgate.toml
  Category category{};
  bool blocks = false;   // by default; [block] in upgate.toml can change it
  double threshold = 0;  // the default share of growth that is ignored; 0: no key in [thresholds]
  const char* badge{};   // on a page
  Noun in_headline;
  Noun in_reason = in_headline;  // in the reason of a report's verdict
  const char* complaint = "";    // follows the case's line in a bug report, if the kind gets one
};

inline constexpr std::array finding_kinds{
    KindFacts{.kind = Kind::build,
              .name = "build",
              .category = Category::breakage,
              .blocks = true,
              .badge = "build failure",
              .in_headline = {"broken build", "broken builds"}},
    KindFacts{.kind = Kind::crash,
              .name = "crash",
              .category = Category::breakage,
              .blocks = true,
              .badge = "crash",
              .in_headline = {"new crash", "new crashes"},
              .complaint = "crashes"},
    KindFacts{.kind = Kind::wrong_result,
              .name = "wrong-result",
              .category = Category::breakage,
              .blocks = true,
              .badge = "wrong result",
              .in_headline = {"new wrong result", "new wrong results"},
              .complaint = "gives a wrong result"},
    KindFacts{.kind = Kind::timeout,
              .name = "timeout",
              .category = Category::breakage,
              .blocks = true,
              .badge = "hang",
              .in_headline = {"new hang", "new hangs"},
              .complaint = "hangs"},
    KindFacts{.kind = Kind::unsupported,
              .name = "unsupported",
              .category = Category::refusal,
              .blocks = true,
              .badge = "lack of support",
              .in_headline = {"lost case", "lost cases"},
              .in_reason = {"case no longer runs", "cases no longer run"},
              .complaint = "is no longer supported"},
    KindFacts{.kind = Kind::slower,
              .name = "slower",
              .category = Category::speed,
              .badge = "slower",
              .in_headline = {"slower case", "slower cases"},
              .in_reason = {"case is slower", "cases are slower"},
              .complaint = "became slower"},
    KindFacts{.kind = Kind::fallback,
              .name = "fallback",
              .category = Category::fallback,
              .badge = "fallback",
              .in_headline = {"new fallback", "new fallbacks"},
              .complaint = "falls back to a reference implementation"},
    KindFacts{.kind = Kind::memory,
              .name = "memory",
              .category = Category::cost,
              .threshold = 0.1,
              .badge = "more memory",
              .in_headline = {"rise in memory", "rises in memory"}},
    KindFacts{.kind = Kind::creation_time,
              .name = "creation-time",
              .category = Category::cost,
              .threshold = 0.5,
              .badge = "slower to create",
              .in_headline = {"slower creation", "slower creations"},
              .in_reason = {"creation is slower", "creations are slower"}},
    KindFacts{.kind = Kind::first_run,
              .name = "first-run",
              .category = Category::cost,
              .threshold = 0.5,
              .badge = "slower at first",
              .in_headline = {"slower first run", "slower first runs"},
              .in_reason = {"first run is slower", "first runs are slower"}},
    KindFacts{.kind = Kind::size,
              .name = "size",
              .category = Category::cost,
              .threshold = 0.1,
              .badge = "change in size",
              .in_headline = {"change in size", "changes in size"}},
    KindFacts{.kind = Kind::api,
              .name = "api",
              .category = Category::cost,
              .badge = "API change",
              .in_headline = {"change of the API", "changes of the API"}},
    KindFacts{.kind = Kind::faster,
              .name = "faster",
              .category = Category::speed,
              .badge = "faster",
              .in_headline = {"faster case", "faster cases"}}};

[[nodiscard]] constexpr const KindFacts& facts_of(Kind kind) {
  return finding_kinds.at(static_cast<std::size_t>(kind));
}

// One member of every row, indexed by Kind.
template <class Value>
[[nodiscard]] constexpr auto kinds_column(Value KindFacts::* member) {
  std::array<Value, finding_kinds.size()> values{};
  for (const auto& row : finding_kinds) values.at(static_cast<std::size_t>(row.kind)) = row.*member;
  return values;
}

inline constexpr auto kind_names = kinds_column(&KindFacts::name);
constexpr auto names_of(Kind /*kind*/) { return kind_names; }

static_assert(std::ranges::all_of(finding_kinds,
                                  [](auto& row) { return &facts_of(row.kind) == &row; }),
              "The rows must be in the order of the enumerators.");

}  // namespace upgate::core
