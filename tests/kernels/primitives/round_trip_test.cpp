// A real library's own trace of a case must read back as that case.
#include <fmt/format.h>
#include <rapidcheck.h>

#include <algorithm>

#include "runners/compare/contenders.hpp"
#include "runners/compare/isolate.hpp"
#include "tests/support/debian.hpp"
#include "util/text.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/log/reader.hpp"

namespace upgate::test {
namespace {

std::string generated_line() {
  const auto size = [](int most) { return *rc::gen::resize(100, rc::gen::inRange(1, most + 1)); };
  const auto one_of = [](const char* words) { return *rc::gen::elementOf(util::words(words)); };
  const auto post_ops = one_of("relu sum+relu gelu_erf linear:0.5:2 add:f32:2 sum:0.25+tanh");
  if (size(2) == 1) {
    return fmt::format(
        "--matmul --stag={0} --wtag={1} --bia_dt=f32 --attr-post-ops={2} {3}x{4}:{4}x{5}",
        one_of("any ab ba"), one_of("any ab ba"), post_ops, 1 + size(70), 1 + size(70),
        1 + size(70));
  }
  const int groups = size(3);
  return fmt::format(
      "--conv --dir={0} --dt={1} --stag={2} --dtag={2} --attr-post-ops={3} "
      "g{4}mb{5}ic{6}oc{7}ih{8}iw{9}kh{10}kw{11}sh{12}sw1ph{13}pw0",
      one_of("FWD_B FWD_D FWD_I"), one_of("f32 u8:s8:u8"), one_of("any axb"), post_ops, groups,
      size(3), groups * size(20), groups * size(20), 3 + size(9), 3 + size(9), size(3), size(3),
      size(2), size(2) - 1);
}

// An axis of size 1 has no place in the order.
std::string layout_text(const cases::Tensor& tensor) {
  if (!tensor.strides.empty()) {
    auto strides = tensor.strides;
    for (std::size_t axis = 0; axis < strides.size(); ++axis)
      strides[axis] *= tensor.dims[axis] > 1 ? 1 : 0;
    return fmt::to_string(fmt::join(strides, "x"));
  }
  auto tag = tensor.tag;
  std::erase_if(tag, [&](char c) {
    return c >= 'a' && c < 'a' + std::ssize(tensor.dims) && tensor.dims[c - 'a'] == 1;
  });
  return tag;
}

// All that a trace holds of `problem`. Where `asked` left the layout open, any will do.
std::string logged_part(const cases::Problem& problem, const cases::Problem& asked,
                        bool is_third_era) {
  std::string text =
      fmt::format("{} {} {} {} {} {} {}", problem.kind, problem.training, problem.data_gradient,
                  problem.weights_gradient, problem.axis, problem.group, problem.flags);
  if (asked.algorithm != "convolution_auto") text += problem.algorithm;
  const auto add = [&](const cases::Tensor& tensor, const cases::Tensor& own, bool has_layout) {
    text += fmt::format(" | {} {}", fmt::join(tensor.dims, "x"), tensor.type);
    // The shortest way to give a dense tensor's strides is a tag.
    if (has_layout && own.tag != "any" && own.strides.empty()) text += " " + layout_text(tensor);
    if (!own.strides.empty() && !tensor.strides.empty() && layout_text(tensor) != layout_text(own))
      text += " other strides";
  };
  for (std::size_t index = 0; index < problem.sources.size(); ++index)
    add(problem.sources[index], asked.sources.at(index), true);
  add(problem.weights, asked.weights,
      is_third_era || asked.weights.tag == util::lower(asked.weights.tag));
  add(problem.destination, asked.destination, true);
  const auto& window = problem.window;
  for (const auto& sizes :
       {problem.bias.dims, window.kernel, window.strides, window.dilation, window.pad_before})
    text += fmt::format(" | {}", fmt::join(sizes, "x"));
  if (problem.kind == "eltwise") text += fmt::format(" {:g} {:g}", problem.alpha, problem.beta);
  const auto add_all = [&](const std::vector<cases::Quantisation>& list) {
    for (const auto& [operand, mask, value, type, groups, is_host_scalar] : list)
      text += fmt::format(" {}:{}:{}:{}:{}", operand, mask, type, fmt::join(groups, "x"),
                          is_host_scalar);
  };
  // The GEMM functions log no offsets.
  if (problem.kind != "gemm") add_all(problem.zero_points);
  text += fmt::format(" {} {} {} {}", problem.arithmetic.fpmath, problem.arithmetic.accumulation,
                      problem.run_time.source, problem.run_time.weights);
  // Before 3.0 the library gets one scale, into which post-ops are folded.
  if (problem.kind == "rnn" || (!is_third_era && !asked.scales.empty())) return text;
  add_all(problem.scales);
  for (const auto& [name, alpha, beta, operand, own_window] : problem.post_ops)
    text += fmt::format(" {}:{:g}:{:g}:{}:{}", name, alpha, beta, operand.type,
                        fmt::join(operand.dims, "x"));
  return text;
}

// A trace does not say where an axis of size 1 stands, and a few kernels go by that.
bool is_ambiguous(const cases::Problem& problem, bool is_third_era) {
  const auto& source = problem.sources[0];
  if (!is_third_era) return source.dims.back() == 1;
  return problem.kind == "reorder" && std::ranges::count(source.dims, 1) > 0 &&
         !(source.strides.empty() && problem.destination.strides.empty());
}

core::Workload read_back(const core::Side& side) {
  workloads::LogReader reader;
  reader.read(side.trace);
  return std::move(reader).finish();
}

class RoundTrip : public WithApt, public testing::WithParamInterface<std::string> {};

TEST_P(RoundTrip, ATracedCaseReadsBackAsItselfAndRunsTheSameKernel) {
  util::Progress quiet;
  const auto spec = core::parse_spec("debian:" + GetParam());
  const runners::Contenders contenders({.specs = {spec, spec}}, installs::Cache(shared_cache()),
                                       quiet);
  ASSERT_FALSE(contenders.obstacle());
  const bool is_third_era = contenders.facts().candidate.version.starts_with('3');
  const auto suite = workloads::load("kernels");

  const auto holds_for = [&](const cases::Case& original) {
    RC_LOG() << original.id << "\n";
    const auto& problem = original.problem;
    // Strides are in the trace from 3.2 on.
    RC_PRE(is_third_era || !util::contains(original.id, "--strides"));
    RC_PRE(!problem.recurrence.has_gaps);
    const auto first = runners::trace_case(contenders.workers().candidate, original);
    RC_PRE(first.status == core::Status::ok && !first.flaky);
    // Older releases do not trace these.
    RC_PRE(!first.trace.empty() || !util::is_listed(problem.kind, "gemm brgemm"));
    const auto read = read_back(first);
    RC_LOG() << first.trace << "\n";
    RC_ASSERT(read.cases.size() == 1U);
    RC_ASSERT(logged_part(read.cases[0].problem, problem, is_third_era) ==
              logged_part(problem, problem, is_third_era));
    RC_PRE(!is_ambiguous(problem, is_third_era));
    const auto second = runners::trace_case(contenders.workers().candidate, read.cases[0]);
    RC_ASSERT(second.implementation == first.implementation);
    RC_ASSERT(read.layers[0].implementation == first.implementation);
    RC_PRE(second.status == core::Status::ok);
    RC_ASSERT(read_back(second).cases.at(0).id == read.cases[0].id);
  };
  EXPECT_TRUE(rc::check([&] {
    holds_for(suite.cases[*rc::gen::resize(
        100, rc::gen::inRange<std::size_t>(suite.timed_cases, suite.cases.size()))]);
  }));
  EXPECT_TRUE(rc::check([&] { holds_for(cases::parse_case(generated_line())); }));
}

TEST_P(RoundTrip, ACallIsNeverGivenAnothersLineOrDataThatItsApiCannotTake) {
  util::Progress quiet;
  const auto spec = core::parse_spec("debian:" + GetParam());
  const runners::Contenders contenders({.specs = {spec, spec}}, installs::Cache(shared_cache()),
                                       quiet);
  const auto traced = [&](const char* line) {
    return runners::trace_case(contenders.workers().candidate, cases::parse_case(line));
  };
  EXPECT_THAT(traced("--gemm --wtag=ba 1x37:37x130").trace, Not(HasSubstr("reorder")));
  EXPECT_EQ(traced("--brgemm --dt=s8:s8:s32 4x16:16x16").status, core::Status::unsupported);
  EXPECT_EQ(traced("--rnn --prop=BWD_DW --alg=VANILLA_LSTM --tag=abc:abcde:abc mb3sic16").status,
            core::Status::ok);
  // The library has no reorder into 4-bit weights with gaps. Version 2 has no such type.
  EXPECT_EQ(traced("--matmul --dt=f32:s4:f32 --stag=ab --dtag=ab --strides=:5x1: 1x2:2x2").status,
            GetParam() == "trixie" ? core::Status::ok : core::Status::unsupported);
}

INSTANTIATE_TEST_SUITE_P(Debian, RoundTrip, testing::Values("bookworm", "trixie"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace upgate::test
