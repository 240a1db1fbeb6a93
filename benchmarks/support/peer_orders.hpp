#pragma once
#include <functional>

#include "cases/case.hpp"
#include "runners/worker/launch.hpp"

// The orders in which other tools sample, on upgate's own workers.
namespace upgate::benchmarks {

struct Task {
  core::Sides<runners::Worker> workers;
  std::vector<cases::Case> cases;
  std::vector<util::Nanoseconds> times;  // of one iteration of each case, for sizing samples
  util::Seconds allowed{};
};

struct Peer {
  std::string name;
  // Whether each case is slower. Samples are sized so that this takes about the allowed time.
  std::function<std::vector<bool>(const Task&)> judge;
};

[[nodiscard]] std::vector<Peer> peers();

// oneDNN's CI at full length, however long it takes: 50 processes a side, and 300 ms for each case.
[[nodiscard]] std::vector<bool> whole_onednn_ci(const Task& task);

}  // namespace upgate::benchmarks
