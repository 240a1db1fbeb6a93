#include "runners/compare/side_checker.hpp"

#include "tests/support/fake_worker.hpp"

namespace upgate::test {
namespace {
using namespace std::chrono_literals;
using core::Status;

class SideChecker : public FakeWorker {
 protected:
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
};

auto has_status(Status status) { return testing::Field(&core::Side::status, status); }

TEST_F(SideChecker, ACaseThatDamagesTheHeapIsBlamedAndNotTheOneThatDiesOfIt) {
  const auto sides = checked(worker({"sum=poison"}), {"--eltwise 8", "--sum 8", "--softmax 8x8"});
  EXPECT_THAT(sides, ElementsAre(has_status(Status::ok), has_status(Status::crashed),
                                 has_status(Status::ok)));
  EXPECT_EQ(sides[1].detail, "SIGABRT in exit");
  EXPECT_FALSE(sides[2].flaky);
}

TEST_F(SideChecker, AnErrorThatJamsTheLibraryLosesNoLaterCase) {
  EXPECT_THAT(
      checked(worker({"sum=jam"}), {"--eltwise 8", "--sum 8", "--softmax 8x8"}),
      ElementsAre(has_status(Status::ok), has_status(Status::unsupported), has_status(Status::ok)));
}

TEST_F(SideChecker, AVersionThatCrashesEverywhereIsConfirmedInFullOnlyTwice) {
  const auto sides = checked(worker({"sum=crash"}), {"--sum 1", "--sum 2", "--sum 3", "--sum 4"});
  EXPECT_THAT(sides, testing::Each(has_status(Status::crashed)));
  EXPECT_EQ(fs::file_size(folder / "failed once"), 6 + 6 + 2 + 2U);
}

TEST_F(SideChecker, AfterTwoHangsAPrimitivesOtherCasesAreNotRun) {
  auto hanging = worker({"sum=hang"});
  hanging.timeout = 500ms;
  EXPECT_THAT(checked(hanging, {"--sum 1", "--sum 2", "--sum 3", "--eltwise 8"}),
              ElementsAre(has_status(Status::timeout), has_status(Status::timeout),
                          has_status(Status::not_run), has_status(Status::ok)));
}

TEST_F(SideChecker, FillingGigabytesIsNoHang) {
  auto slow = worker({"sum=large"});
  slow.timeout = 800ms;
  EXPECT_EQ(checked(slow, {"--sum 1"})[0].status, Status::ok);
}

}  // namespace
}  // namespace upgate::test
