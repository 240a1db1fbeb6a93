#include "runners/explore/lanes.hpp"

#include "system/cpu.hpp"

namespace upgate::runners {

core::Sides<Worker> Lane::workers(int threads) const {
  return core::each_side([&](Which which) {
    auto worker = sharing_cpus(all_workers[which], threads);
    worker.command.cpus = threads == 1 ? std::vector{cpu} : system::available_cpus().allowed;
    return worker;
  });
}

Lanes::Lanes(core::Sides<Worker> workers)
    : workers_(std::move(workers)),
      free_cpus_(system::available_cpus().allowed),
      count_(system::available_cpus().cores) {
  free_cpus_.resize(count_);
}

std::shared_ptr<const Lane> Lanes::acquire() {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, [&] { return !free_cpus_.empty(); });
  auto lane = std::make_shared<Lane>(Lane{workers_, free_cpus_.back()});
  free_cpus_.pop_back();
  return {lane.get(), [this, lane](const Lane*) {
            const std::scoped_lock while_freeing(mutex_);
            free_cpus_.push_back(lane->cpu);
            freed_.notify_one();
          }};
}

}  // namespace upgate::runners
