#include "core/report/json.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {
namespace {
using core::SymptomKind;

TEST(StoredSymptom, GetsItsKindFromItsName) {
  const auto stored = [](const std::string& name) {
    const auto report = core::parse_report(
        R"({"verdict": "fail", "findings": [{"symptom": {"step": "run", "name": ")" + name +
        "\"}}]}");
    return report.findings.at(0).symptom.value_or(core::Symptom{});
  };
  for (const auto& [name, kind] : {std::pair{"", SymptomKind::none},
                                   {"value", SymptomKind::value},
                                   {"unwritten", SymptomKind::unwritten},
                                   {"overrun", SymptomKind::overrun},
                                   {"padding", SymptomKind::padding},
                                   {"input", SymptomKind::input},
                                   {"hang", SymptomKind::hang},
                                   {"nonsense", SymptomKind::nonsense},
                                   {"SIGBUS", SymptomKind::death}}) {
    EXPECT_EQ(stored(name).kind, kind) << name;
    EXPECT_EQ(stored(name).name(), name);
  }
  EXPECT_EQ(stored("hang").phase, core::Phase::run);
  EXPECT_FALSE(stored("SIGBUS").is_like(stored("SIGSEGV")));
}

}  // namespace
}  // namespace upgate::test
