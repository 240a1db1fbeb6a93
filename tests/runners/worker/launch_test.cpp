#include "runners/worker/launch.hpp"

#include "runners/compare/isolate.hpp"
#include "runners/compare/side_checker.hpp"
#include "runners/compare/timing_pass.hpp"
#include "runners/worker/header_scan.hpp"
#include "runners/worker/pair.hpp"
#include "tests/support/processes.hpp"
#include "workloads/builtin/model.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Change;
using core::Status;
using Behaviours = std::vector<std::string>;

class FakeWorker : public testing::Test {
 protected:
  [[nodiscard]] runners::Worker worker(Behaviours behaviours) const {
    const auto program = tests_folder() / "fake_worker";
    behaviours.insert(behaviours.begin(), {program, folder / "failed once"});
    return {.command = {behaviours}, .library = program, .log = folder / "log", .timeout = 60s};
  }

  static core::Side traced(const runners::Worker& worker) {
    return runners::trace_case(worker, cases::parse_case("--eltwise 8"));
  }

  // A model of an eltwise and a softmax, and a sum beside it.
  core::Report timed(const Behaviours& baseline, const Behaviours& candidate,
                     std::chrono::duration<double> budget = 300s) {
    const auto model =
        workloads::expand_model("a | x -> y | --eltwise 8\nb | y -> z | --softmax 8x8", "f32", 1);
    auto cases = model.cases;
    cases.push_back(cases::parse_case("--sum 8"));
    core::Report report{.workloads = {{{.id = "model"}, "model", uses_of(model)}}};
    for (const auto& each : cases)
      report.cases.push_back({{each.id, {{Status::ok}, {Status::ok}}}});
    report.cases[0].sides.candidate.traced_time = traced_eltwise;
    util::Progress quiet;
    runners::time_all({worker(baseline), worker(candidate)}, cases, {model}, budget, 1, report,
                      quiet);
    EXPECT_THAT(processes_with(folder.path()), IsEmpty());
    return report;
  }

  static std::vector<core::Side> checked(const runners::Worker& worker,
                                         const std::vector<std::string>& lines) {
    std::vector<cases::Case> cases(lines.size());
    std::vector<const cases::Case*> pointers;
    pointers.reserve(lines.size());
    for (const auto& line : lines)
      pointers.push_back(&(cases[pointers.size()] = cases::parse_case(line)));
    std::atomic<std::size_t> done;
    return runners::Checker(worker).check(pointers, done);
  }

  TemporaryFolder folder;
  util::Nanoseconds traced_eltwise{};
};

TEST_F(FakeWorker, ACrashNamesItsSignalStepAndImplementation) {
  const auto side = traced(worker({"eltwise=crash"}));
  EXPECT_EQ(side.status, Status::crashed);
  EXPECT_EQ(side.detail, "SIGSEGV in execute");
  EXPECT_EQ(side.implementation, "fake:eltwise");
}

TEST_F(FakeWorker, AnAbortAtExitIsACrash) {
  EXPECT_EQ(traced(worker({"eltwise=abort-at-exit"})).detail, "SIGABRT in exit");
}

TEST_F(FakeWorker, ACrashThatDoesNotComeAgainIsFlaky) {
  const auto side = traced(worker({"eltwise=flaky"}));
  EXPECT_EQ(side.status, Status::ok);
  EXPECT_TRUE(side.flaky);
}

TEST_F(FakeWorker, AHangIsATimeoutAndLeavesNoProcess) {
  auto hanging = worker({"eltwise=hang"});
  hanging.timeout = 500ms;
  EXPECT_EQ(traced(hanging).status, Status::timeout);
  EXPECT_THAT(processes_with(folder.path()), IsEmpty());
}

TEST_F(FakeWorker, ARefusalIsUnsupported) {
  EXPECT_EQ(traced(worker({"eltwise=refuse"})).status, Status::unsupported);
}

TEST_F(FakeWorker, ARefusalKeepsItsKindUntilItIsForgotten) {
  runners::Launch launch(worker({"sum=jam"}));
  EXPECT_FALSE(launch.ask(core::protocol::Check{cases::parse_case("--sum 8").problem}));
  EXPECT_EQ(launch.refusal(), core::protocol::Refusal::error);
  launch.forget_refusal();
  EXPECT_FALSE(launch.refusal() || launch.failure());
}

TEST_F(FakeWorker, NonsenseIsNeverATime) {
  for (const auto* lie :
       {"eltwise=garble", "eltwise=0", "eltwise=-5", "eltwise=nan", "eltwise=silent"}) {
    EXPECT_EQ(traced(worker({lie})).status, Status::crashed) << lie;
  }
}

TEST_F(FakeWorker, AnotherLibraryThanTheIntendedIsRefused) {
  EXPECT_THAT(error_of([&] { return traced(worker({"library=/bin/sh"})); }),
              HasSubstr("loaded '/bin/sh' instead of"));
}

TEST_F(FakeWorker, IsStoppedWhileIdle) {
  runners::Launch launch(worker({}));
  ASSERT_TRUE(launch.ask(core::protocol::Chain{}));
  EXPECT_THAT(processes_with(folder.path()), ElementsAre(testing::Field(&Process::state, 'T')));
}

TEST_F(FakeWorker, TimingFindsEachSpeedAndStopsOnceAllAreSettled) {
  const auto report = timed({"pass=3000"}, {"pass=2000", "eltwise=4000"});
  EXPECT_EQ(report.workloads[0].speed.change, Change::faster);
  EXPECT_NEAR(report.workloads[0].speed.speedup.value_or(0), 1.5, 1e-9);
  EXPECT_EQ(report.cases[0].speed.change, Change::slower);
  EXPECT_NEAR(report.cases[0].speed.speedup.value_or(0), 0.25, 1e-9);
  EXPECT_EQ(report.cases[2].speed.change, Change::equivalent);
  EXPECT_EQ(report.cases[2].observations.size(), 3U);
}

TEST_F(FakeWorker, InterruptedBlocksDoNotCount) {
  EXPECT_EQ(timed({}, {"sum=interrupted"}).cases[2].speed.speedup, 1);
}

TEST_F(FakeWorker, CreationFirstRunAndMemoryAreKeptApartFromSteadySpeed) {
  const auto report = timed({"creation=1e6"}, {"creation=4e6", "first-run=5e6", "peak=7000"});
  const auto& sum = report.cases[2];
  EXPECT_EQ(sum.speed.change, Change::equivalent);
  EXPECT_EQ(sum.creation.change, Change::slower);
  EXPECT_NEAR(sum.creation.speedup.value_or(0), 0.25, 1e-9);
  EXPECT_EQ(sum.first_run.change, Change::slower);
  EXPECT_EQ(report.workloads[0].sides.candidate.peak_memory, 7000);
  EXPECT_EQ(traced(worker({"scratchpad=512"})).scratchpad, 512);
}

TEST_F(FakeWorker, ACrashDuringTimingIsBlamedOnItsCaseAndTheRestGoesOn) {
  const auto report = timed({}, {"eltwise=crash-in-block"});
  EXPECT_EQ(report.cases[0].sides.baseline.status, Status::ok);
  EXPECT_EQ(report.cases[0].sides.candidate.status, Status::crashed);
  EXPECT_FALSE(report.cases[0].speed.speedup);
  EXPECT_FALSE(report.workloads[0].speed.speedup);
  EXPECT_EQ(report.cases[1].speed.change, Change::equivalent);
  EXPECT_EQ(report.cases[2].speed.change, Change::equivalent);
}

TEST_F(FakeWorker, ACrashDuringTimingIsLookedForOnBothSides) {
  const auto report = timed({"pass=crash-in-block"}, {"pass=crash-in-block"});
  EXPECT_EQ(report.workloads[0].sides.baseline.status, Status::crashed);
  EXPECT_EQ(report.workloads[0].sides.candidate.status, Status::crashed);
}

TEST_F(FakeWorker, AFlakyCaseIsStillTimed) {
  const auto report = timed({}, {"sum=flaky-in-block"});
  EXPECT_TRUE(report.cases[2].sides.candidate.flaky);
  EXPECT_EQ(report.cases[2].speed.change, Change::equivalent);
}

TEST_F(FakeWorker, ASubjectThatWouldEatTheBudgetComesLast) {
  traced_eltwise = 1h;
  const auto report = timed({}, {"pass=hang", "eltwise=hang"}, 3s);
  EXPECT_EQ(report.cases[1].speed.change, Change::equivalent);
  EXPECT_EQ(report.cases[2].speed.change, Change::equivalent);
}

TEST_F(FakeWorker, TheBudgetEndsABlockWithoutBlame) {
  const auto report = timed({}, {"pass=hang"}, 300ms);
  EXPECT_EQ(report.workloads[0].sides.candidate.status, Status::not_run);
  EXPECT_FALSE(report.workloads[0].speed.change);
}

TEST(Blocks, LikeSidesRunTheSameCountAndUnlikeOnesTheSameTime) {
  const auto like = runners::plan_blocks({10us, 14us});
  EXPECT_EQ(like.iterations.baseline, 25);
  EXPECT_EQ(like.iterations.candidate, 25);
  const auto unlike = runners::plan_blocks({10us, 1s});
  EXPECT_EQ(unlike.iterations.baseline, 25);
  EXPECT_EQ(unlike.iterations.candidate, 1);
  EXPECT_EQ(unlike.rounds, 2);
}

TEST(Blocks, ACostlyPreparationGetsMoreRoundsAndAlwaysAnEvenNumber) {
  EXPECT_EQ(runners::plan_blocks({1ms, 1ms}, 1ms).rounds, 6);
  EXPECT_EQ(runners::plan_blocks({1ms, 1ms}, 29ms).rounds, 14);
  EXPECT_EQ(runners::plan_blocks({1ms, 1ms}, 1h).rounds, 24);
}

auto has_status(Status status) { return testing::Field(&core::Side::status, status); }

TEST_F(FakeWorker, ACaseThatDamagesTheHeapIsBlamedAndNotTheOneThatDiesOfIt) {
  const auto sides = checked(worker({"sum=poison"}), {"--eltwise 8", "--sum 8", "--softmax 8x8"});
  EXPECT_THAT(sides, ElementsAre(has_status(Status::ok), has_status(Status::crashed),
                                 has_status(Status::ok)));
  EXPECT_EQ(sides[1].detail, "SIGABRT in exit");
  EXPECT_FALSE(sides[2].flaky);
}

TEST_F(FakeWorker, AnErrorThatJamsTheLibraryLosesNoLaterCase) {
  EXPECT_THAT(
      checked(worker({"sum=jam"}), {"--eltwise 8", "--sum 8", "--softmax 8x8"}),
      ElementsAre(has_status(Status::ok), has_status(Status::unsupported), has_status(Status::ok)));
}

TEST_F(FakeWorker, AVersionThatCrashesEverywhereIsConfirmedInFullOnlyTwice) {
  const auto sides = checked(worker({"sum=crash"}), {"--sum 1", "--sum 2", "--sum 3", "--sum 4"});
  EXPECT_THAT(sides, testing::Each(has_status(Status::crashed)));
  EXPECT_EQ(fs::file_size(folder / "failed once"), 6 + 6 + 2 + 2U);
}

TEST_F(FakeWorker, AfterTwoHangsAPrimitivesOtherCasesAreNotRun) {
  auto hanging = worker({"sum=hang"});
  hanging.timeout = 500ms;
  EXPECT_THAT(checked(hanging, {"--sum 1", "--sum 2", "--sum 3", "--eltwise 8"}),
              ElementsAre(has_status(Status::timeout), has_status(Status::timeout),
                          has_status(Status::not_run), has_status(Status::ok)));
}

TEST_F(FakeWorker, FillingGigabytesIsNoHang) {
  auto slow = worker({"sum=large"});
  slow.timeout = 800ms;
  EXPECT_EQ(checked(slow, {"--sum 1"})[0].status, Status::ok);
}

// Each letter is a launch: x crashes, w is wrong, and a dot passes.
core::Side settled(std::string_view launches) {
  const auto next = [&] {
    const char launch = launches.at(0);
    launches.remove_prefix(1);
    return core::Side{launch == 'x'   ? Status::crashed
                      : launch == 'w' ? Status::wrong
                      : launch == 'h' ? Status::timeout
                                      : Status::ok};
  };
  auto side = runners::settle(next(), next);
  EXPECT_EQ(launches, "") << "it stopped early";
  return side;
}

TEST(Settling, AFailureIsSteadyIfSixInARowOrNineOfTwelveFail) {
  EXPECT_EQ(settled("xxxxxx").status, Status::crashed);
  EXPECT_EQ(settled("xx.xx.xx.xxx").status, Status::crashed);
  EXPECT_EQ(settled("wwxwww").status, Status::crashed) << "a memory bug's symptom varies";
  const auto one_in_three = settled("x..x..");
  EXPECT_EQ(one_in_three.status, Status::ok);
  EXPECT_TRUE(one_in_three.flaky);
  EXPECT_EQ(one_in_three.failures, 2);
  EXPECT_EQ(one_in_three.launches, 6);
  EXPECT_TRUE(settled("xxxxx.xxx...").flaky);
}

TEST(Settling, ALateHangRelabelsNoEarlierFailure) {
  EXPECT_EQ(settled("xxxxxh").status, Status::crashed);
  EXPECT_EQ(settled("xhh").status, Status::crashed);
  EXPECT_EQ(settled("wwwwwh").status, Status::wrong);
  EXPECT_EQ(settled("xxh....").flaky.value_or(core::Failure{}).status, Status::crashed);
  EXPECT_EQ(settled("hh").status, Status::timeout);
}

TEST(Names, ComeFromTheHeadersAndNeverAsNumbers) {
  const auto header = runners::names_header(
      "#define DNNL_ARG_SRC 1\n#define DNNL_ARG_POST_OP(i) i\ntypedef enum {\n dnnl_ab = 0x1, "
      "dnnl_nc = dnnl_ab\n} "
      "dnnl_tag_t;\nint dnnl_create(int a, dnnl_tag_t b); typedef void (*dnnl_hook_f)(int);",
      "#include <dnnl.h>\n", "dnnl");
  EXPECT_THAT(header, HasSubstr(R"(ENUMERATORS {"tag_t", "ab", dnnl_ab}, {"tag_t", "nc", dnnl_nc},)"
                                R"( {"argument", "ARG_SRC", DNNL_ARG_SRC},)"
                                "\n"));
  EXPECT_THAT(header, HasSubstr("FUNCTIONS \"create\",\n#define UPGATE_HAS_dnnl_create\n"));
}

TEST(Names, OfMklDnnAreSpeltAsOneDnns) {
  EXPECT_THAT(runners::names_header("int mkldnn_create(const_mkldnn_stream_t s);", "", "mkldnn"),
              AllOf(HasSubstr("#define UPGATE_HAS_dnnl_create\n"),
                    HasSubstr("#define dnnl_create mkldnn_create\n"),
                    HasSubstr("#define const_dnnl_stream_t const_mkldnn_stream_t\n")));
}

}  // namespace
}  // namespace upgate::test
