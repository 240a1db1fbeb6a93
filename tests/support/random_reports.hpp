#pragma once
#include <random>

#include "core/config/config.hpp"
#include "core/report/report.hpp"

namespace upgate::test {

// Measured reports of every shape, not yet judged. Most parts of each are sound, so that passes are
// common and a single missing piece of evidence decides. Each text that may tell of a private
// workload holds `secret`.
class RandomReports {
 public:
  static constexpr auto secret = "7717x9191";

  explicit RandomReports(unsigned seed) : random_(seed) {}

  core::Report next() {
    report_ = {
        .threads = 2, .command = {"upgate", "compare", "old", "new"}, .checking = util::Seconds(1)};
    if (!one_in(4)) report_.timing = util::Seconds(5);
    for (const auto which : core::both)
      report_.installs[which] = {.spec = name_of(which), .threads = one_in(20) ? 1 : 2};
    // So that findings do not hide what else is missing.
    if (one_in(3)) {
      report_.policy = core::parse_config(
                           "[block]\ncrash = false\nwrong-result = false\ntimeout = false\n"
                           "unsupported = false",
                           "")
                           .policy;
    }
    for (auto count = random_() % 3; count > 0; --count) add_case(false).named = true;
    for (auto count = random_() % 3; count > 0; --count) add_workload();
    return report_;
  }

 private:
  using Status = core::Status;

  bool one_in(unsigned count) { return random_() % count == 0; }

  static std::string text(bool is_private, const std::string& words) {
    return is_private ? words + " " + secret : words;
  }

  core::Side side(bool is_private) {
    core::Side made{
        .status = one_in(8) ? static_cast<Status>(random_() % 6) : Status::ok,
        .implementation = one_in(6) ? "ref:any" : "jit:avx2",
        .trace = text(is_private, "exec,cpu"),
        .peak_memory = one_in(10) ? 900'000'000 : 1'000'000,
        .checked = one_in(30) ? core::protocol::Outcome::none : core::protocol::Outcome::all,
        .sizes = {{"dst", "strides", one_in(10) ? 64 : 32}}};
    if (made.status == Status::ok) {
      if (one_in(20)) made.flaky = {Status::crashed, text(is_private, "SIGBUS")};
      return made;
    }
    made.detail = text(is_private, "it failed at");
    made.created = one_in(2);
    made.symptom = {one_in(2) ? core::SymptomKind::value : core::SymptomKind::overrun,
                    core::Phase::execute,
                    "jit_kernel",
                    {text(is_private, "frame")},
                    {text(is_private, "exec,cpu")}};
    return made;
  }

  void time(core::Result& result) {
    if (!report_.timing || one_in(10)) return;
    const double speedup = one_in(5) ? std::uniform_real_distribution(0.5, 2.0)(random_) : 1;
    const double width = one_in(6) ? 1.3 : 1.01;
    const auto change = width > 1.1      ? core::Change::inconclusive
                        : speedup > 1.05 ? core::Change::faster
                        : speedup < 0.95 ? core::Change::slower
                                         : core::Change::equivalent;
    const core::Sides<util::Nanoseconds> times{util::Nanoseconds(1e6),
                                               util::Nanoseconds(1e6 / speedup)};
    result.observations = {{times}};
    result.speed = {change, speedup, core::Interval{speedup / width, speedup * width}, times, 0.05};
    if (one_in(10)) result.speed = {core::Change::inconclusive, speedup, std::nullopt, times, 0.05};
  }

  core::CaseResult& add_case(bool is_private) {
    const auto id = "--eltwise " + std::string(is_private ? secret : "3") + "x" +
                    std::to_string(report_.cases.size() + 1);
    auto& result =
        report_.cases.emplace_back(core::Result{id, {side(is_private), side(is_private)}});
    if (result.ran_on_both()) time(result);
    return result;
  }

  void add_command(core::WorkloadResult& workload) {
    const bool is_private = workload.facts.is_private;
    workload.facts.command = {.run = {text(is_private, "bench")}};
    workload.sides = {side(is_private), side(is_private)};
    workload.logs = {text(is_private, "log"), text(is_private, "log")};
    workload.kernels = {{{text(is_private, "--conv"), {"gemm", "jit"}}}};
    if (one_in(10)) workload.obstacle = text(is_private, "it printed");
    if (workload.ran_on_both()) time(workload);
  }

  void add_workload() {
    const auto name = "workload" + std::to_string(report_.workloads.size());
    core::WorkloadResult workload{{name}, name};
    const auto kind = random_() % 4;
    const bool is_private = workload.facts.is_private = kind > 0 && one_in(2);
    if (kind == 1) add_command(workload);
    workload.facts.is_counted = kind > 1;
    const auto logged = [&, has_times = one_in(2)] {
      return util::Milliseconds(has_times ? 1 + random_() % 100 : 0);
    };
    const auto calls = [&] { return static_cast<std::int64_t>(1 + random_() % 20); };
    for (auto count = kind == 1 ? 0 : random_() % 5; count > 0; --count) {
      workload.uses.push_back(
          {add_case(is_private).id, calls(), text(is_private, "layer"), logged(), "jit:avx2"});
    }
    if (kind == 0 && workload.uses.empty()) workload.uses = {{add_case(false).id, 1}};
    if (kind > 1 && one_in(2)) {
      workload.facts.skipped = {
          {one_in(3) ? "it ran on a GPU" : text(is_private, "it is odd"), calls(), logged()}};
      workload.facts.notes = {text(is_private, "a note")};
      workload.facts.flags = {"--dim", text(is_private, "batch=")};
    }
    // Whether or not enough of it ran: the verdict must not trust a speed that is there.
    if (kind != 1) time(workload);
    if (kind == 0 && report_.timing && one_in(10)) {
      workload.sides = {side(false), side(false)};
      if (!workload.ran_on_both()) workload.speed = {};
    }
    report_.workloads.push_back(workload);
  }

  std::mt19937 random_;
  core::Report report_;
};

}  // namespace upgate::test
