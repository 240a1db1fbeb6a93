// The standalone programs of bug reports, on a real library that gets their cases right.
#include "runners/reproducer/program.hpp"

#include <fmt/format.h>

#include "cases/cpp_call.hpp"
#include "runners/compare/contenders.hpp"
#include "runners/compare/side_checker.hpp"
#include "tests/support/debian.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::test {
namespace {

class Programs : public WithApt {
 protected:
  static runners::Contenders trixie() {
    util::Progress quiet;
    const auto spec = core::parse_spec("debian:trixie");
    return {{.specs = {spec, spec}, .threads = 1}, installs::Cache(shared_cache()), quiet};
  }

  // Some small cases of each primitive and direction, and of each kind of attribute.
  static std::vector<cases::Case> sample(const runners::Worker& worker, int of_a_sort) {
    std::map<std::string, int> taken;
    std::vector<cases::Case> cases;
    for (const auto& each : workloads::load("kernels").cases) {
      const auto& problem = each.problem;
      const bool is_rnn = problem.kind == "rnn";
      if (cases::product(problem.sources[0].dims) > 20'000 || cases::multiply_adds(problem) > 1e7 ||
          problem.callers > 1 || !cases::signature_of(problem).refusal.empty())
        continue;
      std::vector sorts{
          fmt::format("{} {} {} {} {}", problem.kind, is_rnn ? problem.algorithm : "",
                      problem.data_gradient, problem.weights_gradient,
                      problem.training ? util::contains(problem.flags, "H") : problem.flags == "H"),
          fmt::format("{} {} {} {}", problem.in_place, problem.scales.empty(),
                      problem.zero_points.empty(), problem.destination.type)};
      sorts.push_back(fmt::format("{} {} {} {} {} {}", problem.weights.type,
                                  problem.run_time.source != 0, problem.arithmetic.is_strict(),
                                  problem.scale_type, problem.sources.size() == 3,
                                  problem.kind == "sdpa" ? problem.algorithm : ""));
      for (const auto& post_op : problem.post_ops) sorts.push_back(post_op.algorithm.substr(0, 3));
      std::atomic<std::size_t> done = 0;
      if (std::ranges::all_of(sorts, [&](auto& sort) { return taken[sort] >= of_a_sort; }) ||
          runners::Checker(worker).check(std::array{&each}, done)[0].status != core::Status::ok)
        continue;
      for (const auto& sort : sorts) ++taken[sort];
      cases.push_back(each);
    }
    // Its algorithm has no name in the C++ API.
    cases.push_back(cases::parse_case("--softmax --alg=SOFTMAX_INF_AS_ZERO 4x19"));
    return cases;
  }
};

// One compiler run for all: each main becomes a function.
TEST_F(Programs, CompileAndFindNothingWrongWithEveryPrimitive) {
  const auto contenders = trixie();
  const auto& worker = contenders.workers().candidate;
  const auto cases = sample(worker, 1);
  ASSERT_GT(cases.size(), 45U);
  const core::Finding wrong{.kind = core::Kind::wrong_result,
                            .symptom = core::Symptom{core::SymptomKind::value}};
  std::string functions;
  std::string calls;
  for (int number = 0; const auto& each : cases) {
    const auto done = runners::Launch(worker).ask(core::protocol::Explain{each.problem, 8});
    const auto operands = done.value_or(core::protocol::Done{}).operands;
    EXPECT_TRUE(std::ranges::any_of(operands, [](auto& operand) {
      return !operand.results.empty();
    })) << each.id;
    const auto source =
        runners::program_for(each.problem, operands, wrong, std::chrono::minutes(5));
    const auto start = source.find("int main()");
    functions +=
        util::replace_all(source.substr(start), "int main()", fmt::format("int case{}()", number));
    calls += fmt::format("if (case{}() != 0) std::puts(\"FAILED {}\");\n", number++, each.id);
  }
  const auto output = contenders.run_program(
      core::Which::candidate,
      runners::program_helpers(functions, false) + functions + "int main() {\n" + calls + "}\n");
  EXPECT_TRUE(output.exit.ok()) << output.exit.text();
  EXPECT_THAT(output.out, Not(HasSubstr("FAILED")));
  EXPECT_EQ(std::ranges::count(util::split(output.out, '\n'), "ok"), std::ssize(cases));
}

TEST_F(Programs, ShowAStrayWriteBesideTheScratchpadThoughTheFirstRunHasNone) {
  const auto contenders = trixie();
  const auto problem =
      cases::parse_case("--conv --stag=abx --wtag=abx --dtag=abx ic3ih7oc2kh3").problem;
  const auto done =
      runners::Launch(contenders.workers().candidate).ask(core::protocol::Explain{problem, 8});
  const core::Finding overrun{.kind = core::Kind::wrong_result,
                              .symptom = core::Symptom{core::SymptomKind::overrun}};
  const auto source = runners::program_for(problem, done.value_or(core::protocol::Done{}).operands,
                                           overrun, std::chrono::minutes(5));
  const auto* stray = R"(
      if (std::remove("ran") != 0) std::fclose(std::fopen("ran", "w"));
      else ((char *)args[DNNL_ARG_SCRATCHPAD].get_data_handle())[-1] = 1;
      int wrong = 0;
      for (auto &each)";
  const auto output = contenders.run_program(
      core::Which::candidate, util::replace_all(source, "int wrong = 0;\n  for (auto &each", stray),
      2);
  EXPECT_THAT(output.out, HasSubstr("byte -1 of scratchpad is changed")) << output.err;
}

}  // namespace
}  // namespace upgate::test
