#pragma once
#include <condition_variable>
#include <future>
#include <mutex>

#include "runners/worker/launch.hpp"

// Runs tasks side by side, one for each core.
namespace upgate::runners {

// A core that a task has to itself.
struct Lane {
  const core::Sides<Worker>& all_workers;
  int cpu = 0;

  // One thread stays on this core. More threads share all cores with the other tasks.
  [[nodiscard]] core::Sides<Worker> workers(int threads) const;
};

// It must outlive its futures.
class Lanes {
 public:
  explicit Lanes(core::Sides<Worker> workers);

  [[nodiscard]] std::size_t count() const { return count_; }

  // Calls `task` with a Lane, on a thread of its own, once a lane is free.
  template <class Task>
  [[nodiscard]] auto start(Task task) {
    return std::async(std::launch::async, [this, task = std::move(task)]() mutable {
      const auto lane = acquire();
      return task(*lane);
    });
  }

 private:
  // The lane is free again once the pointer is gone.
  [[nodiscard]] std::shared_ptr<const Lane> acquire();

  core::Sides<Worker> workers_;
  std::vector<int> free_cpus_;
  std::size_t count_;
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace upgate::runners
