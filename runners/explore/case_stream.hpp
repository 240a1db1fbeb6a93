#pragma once
#include <deque>
#include <functional>
#include <map>

#include "runners/explore/lanes.hpp"
#include "runners/explore/sampler.hpp"
#include "workloads/explore/generator.hpp"

// Generates cases and samples them on all cores.
namespace upgate::runners {

// The order of the cases depends on the seed and on what the libraries create. It does not depend
// on the number of cores, or on how fast anything runs.
class CaseStream {
 public:
  static constexpr int cases_in_a_batch = 400;
  // Takes a case, its sample, and the threads that it ran on.
  using Receiver = std::function<void(const cases::Case&, const Sample&, int)>;

  // Most cases run on one thread, and some on several, up to `threads`.
  CaseStream(std::uint32_t seed, int threads, bool is_timed, Lanes& lanes);

  // Goes on for about `count` cases, or until about `deadline`. The receiver gets the
  // cases in order, on the calling thread.
  void run(std::int64_t count, Clock::time_point deadline, const Receiver& receive);

  // By primitive, the cases that were not run because others of it had just given no answer.
  [[nodiscard]] const std::map<std::string, std::int64_t>& skipped() const { return skipped_; }

 private:
  using Generator = workloads::Generator;
  struct Batch {
    std::vector<Generator::Draw> draws;
    std::vector<cases::Case> cases;
    int threads = 1;
    std::vector<Sample> samples;
    Strings skipped;  // the primitive of each such case
  };

  void start_batch();
  void finish_batch(const Receiver& receive);

  Generator generator_;
  int threads_;
  bool is_timed_;
  Lanes& lanes_;
  std::size_t started_ = 0;
  std::deque<std::future<Batch>> running_;
  // Of each finished batch, until its turn to steer the generator.
  std::deque<std::vector<std::pair<Generator::Draw, Generator::Feedback>>> feedback_;
  std::map<std::string, int> hangs_;  // by primitive, in this run
  std::map<std::string, std::int64_t> skipped_;
};

}  // namespace upgate::runners
