#include "kernels/process/buffer.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <fstream>
#include <new>
#include <optional>
#include <random>
#include <set>

namespace upgate::kernels {
namespace {

constexpr std::size_t line = 64;
constexpr std::size_t page = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20U;

std::size_t allowance = 0;

// A stack, so that one case after another reuses pages that are already faulted in.
class Arena {
 public:
  Arena(std::byte* memory, const core::protocol::Place& placement)
      : start_(memory + (-reinterpret_cast<std::uintptr_t>(memory) % huge_page)),
        scattered_(placement.scattered),
        random_(placement.seed) {
    // A kernel without huge pages refuses, and the timing is then merely noisier.
    if (placement.huge_pages) madvise(start_, allowance, MADV_HUGEPAGE);
  }

  Buffer allocate(std::size_t bytes) {
    const auto shift = scattered_ ? line * (random_() % (page / line)) : 0;
    const auto offset = round_up(ends_.empty() ? 0 : *ends_.rbegin(), page) + shift;
    if (offset + bytes > allowance) throw std::bad_alloc();
    // Fresh pages are zero already.
    if (offset < used_) std::memset(start_ + offset, 0, std::min(bytes, used_ - offset));
    for (auto at = std::max(offset, used_); at < offset + bytes; at += page) start_[at] = {};
    used_ = std::max(used_, offset + bytes);
    return {start_ + offset,
            [this, end = ends_.insert(offset + bytes)](std::byte*) { ends_.erase(end); }};
  }

 private:
  std::byte* start_;
  bool scattered_;
  std::minstd_rand random_;
  std::multiset<std::size_t> ends_;  // of the live buffers
  std::size_t used_ = 0;
};

std::optional<Arena> arena;

}  // namespace

void limit_buffers(std::size_t memory) {
  rlimit limit{.rlim_cur = RLIM_INFINITY};
  getrlimit(RLIMIT_DATA, &limit);
  allowance = std::min<std::size_t>(memory, limit.rlim_cur) / 5 * 2;
}

Buffer allocate(std::size_t bytes) {
  if (arena) return arena->allocate(bytes);
  static std::atomic<std::size_t> left = allowance;
  if (bytes > left) throw std::bad_alloc();
  auto* data = static_cast<std::byte*>(operator new(bytes, std::align_val_t{line}));
  std::memset(data, 0, bytes);
  left -= bytes;
  return {data, [bytes](std::byte* held) {
            left += bytes;
            operator delete(held, std::align_val_t{line});
          }};
}

void check_room(std::size_t bytes) {
  if (bytes > allowance) throw std::bad_alloc();
}

void place_buffers(const core::protocol::Place& placement) {
  void* memory = mmap(nullptr, allowance + huge_page, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  // Where address space is rationed, the heap will do.
  if (memory != MAP_FAILED) arena.emplace(static_cast<std::byte*>(memory), placement);
}

std::int64_t peak_bytes() {
  std::int64_t peak = 0;
  std::int64_t files = 0;
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> peak;
    if (word == "RssFile:") status >> files;
  }
  return (peak - files) * 1024;
}

void restart_peak() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
}

}  // namespace upgate::kernels
