#pragma once
#include <algorithm>
#include <array>
#include <string>

#include "core/json/fields.hpp"
#include "util/text.hpp"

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
  accuracy,
  cache,
  memory,
  creation_time,
  first_run,
  instructions,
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
    return util::count_text(count) + " " + (count == 1 ? one : many);
  }
};

struct KindFacts {
  Kind kind{};
  const char* name{};  // in JSON, in finding ids and in upgate.toml
  Category category{};
  double threshold = 0;  // the default share of growth that is ignored; 0: no key in [thresholds]
  const char* badge{};   // on a page
  Noun in_headline;
  const char* complaint = "";  // follows the case's line in a bug report, if the kind gets one

  // A failure blocks, unless [block] in upgate.toml says otherwise.
  [[nodiscard]] constexpr bool is_failure() const {
    return category == Category::breakage || category == Category::refusal;
  }
};

// clang-format off
inline constexpr auto finding_kinds = std::to_array<KindFacts>({
  // kind               name             category        threshold  badge
  {Kind::build,         "build",         Category::breakage,  0,    "build failure",
      {"broken build", "broken builds"}},
  {Kind::crash,         "crash",         Category::breakage,  0,    "crash",
      {"new crash", "new crashes"}, "crashes"},
  {Kind::wrong_result,  "wrong-result",  Category::breakage,  0,    "wrong result",
      {"new wrong result", "new wrong results"}, "gives a wrong result"},
  {Kind::timeout,       "timeout",       Category::breakage,  0,    "hang",
      {"new hang", "new hangs"}, "hangs"},
  {Kind::unsupported,   "unsupported",   Category::refusal,   0,    "lack of support",
      {"lost case", "lost cases"}, "is no longer supported"},
  {Kind::slower,        "slower",        Category::speed,     0,    "slower",
      {"slowdown", "slowdowns"}, "became slower"},
  {Kind::fallback,      "fallback",      Category::fallback,  0,    "fallback",
      {"new fallback", "new fallbacks"}, "falls back to a reference implementation"},
  {Kind::accuracy,      "accuracy",      Category::cost,      0,    "less accurate",
      {"loss of accuracy", "losses of accuracy"}},
  {Kind::cache,         "cache",         Category::cost,      0,    "not cached",
      {"new cache miss", "new cache misses"}},
  {Kind::memory,        "memory",        Category::cost,      0.1,  "more memory",
      {"rise in memory", "rises in memory"}},
  {Kind::creation_time, "creation-time", Category::cost,      0.5,  "slower to create",
      {"slower creation", "slower creations"}},
  {Kind::first_run,     "first-run",     Category::cost,      0.5,  "slower at first",
      {"slower first run", "slower first runs"}},
  {Kind::instructions,  "instructions",  Category::cost,      1,    "more instructions",
      {"rise in instructions", "rises in instructions"}},
  {Kind::size,          "size",          Category::cost,      0.1,  "change in size",
      {"change in size", "changes in size"}},
  {Kind::api,           "api",           Category::cost,      0,    "API change",
      {"change of the API", "changes of the API"}},
  {Kind::faster,        "faster",        Category::speed,     0,    "faster",
      {"faster case", "faster cases"}}});
// clang-format on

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
