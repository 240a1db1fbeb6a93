#pragma once
#include <map>
#include <set>

#include "runners/explore/lanes.hpp"
#include "runners/explore/report_builder.hpp"

// Traces crashes, wrong results and lost cases to their causes.
namespace upgate::runners {

// Only the smallest case of a cause is confirmed and reported, and stands for the generated rest.
class FailureTracer {
 public:
  FailureTracer(const core::Sides<Worker>& workers, Lanes& lanes, ReportBuilder builder);

  // Does nothing unless the sides show a failure. `is_reported` if the report has the case.
  void add(const cases::Case& failed, const core::Sides<core::Side>& sides, int threads,
           bool is_reported);
  // Works through what was added, the new failures first. After `deadline`, a failure is only
  // confirmed, and gets no trigger.
  void trace(Clock::time_point deadline);
  // Writes the causes into the report.
  void conclude();

  // The causes so far, with a guess for the failures that still wait.
  [[nodiscard]] std::size_t count() const { return seen_.size(); }

 private:
  struct Failed {
    cases::Case failed;
    core::Finding finding;
    int threads = 1;
    bool is_reported = false;
  };
  struct Traced {
    core::TracedCause cause;
    std::set<std::string> own_causes;  // of the failures that it was traced from
    std::vector<cases::Case> unconfirmed;
    int threads = 1;
  };
  // Generated cases that give no finding, and are listed as not tested.
  struct Dropped {
    std::int64_t count = 0;
    std::string last;

    void add(const std::string& id) { *this = {count + 1, id}; }
  };
  // Primitives share nothing, so each is traced in a lane of its own.
  struct OfPrimitive {
    std::vector<Failed> waiting;
    std::vector<Traced> traced;
    Dropped unrepeated, unanswered, only_slow;
  };

  static void trace_one(const Lane& lane, const Failed& failure, Clock::time_point deadline,
                        OfPrimitive& known);
  [[nodiscard]] core::Sides<core::Side> check(const cases::Case& failed,
                                              const Traced& traced) const;
  void confirm(Traced& traced);

  const core::Sides<Worker>& workers_;
  Lanes& lanes_;
  ReportBuilder builder_;
  std::map<std::string, OfPrimitive> primitives_;
  std::set<std::string> seen_;
};

}  // namespace upgate::runners
