#pragma once
#include "cases/case.hpp"
#include "runners/compare/isolate.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {

// For tests that run the program of fake_worker.cpp, which lists the behaviours.
class FakeWorker : public testing::Test {
 protected:
  using Behaviours = std::vector<std::string>;

  [[nodiscard]] runners::Worker worker(Behaviours behaviours) const {
    const auto program = tests_folder() / "fake_worker";
    behaviours.insert(behaviours.begin(), {program, folder / "failed once"});
    return {.command = {behaviours},
            .library = program,
            .log = folder / "log",
            .timeout = std::chrono::seconds(60)};
  }

  static core::Side traced(const runners::Worker& worker) {
    return runners::trace_case(worker, cases::parse_case("--eltwise 8"));
  }

  TemporaryFolder folder;
};

}  // namespace upgate::test
