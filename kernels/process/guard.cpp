#include "kernels/process/guard.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <list>
#include <mutex>
#include <new>

namespace upgate::kernels {
namespace {

constexpr std::size_t alignment = 64;
// The guard is long because a wrong stride jumps far, and address space is free.
constexpr std::size_t guard_length = std::size_t{16} << 20U;
constexpr std::byte canary{0x5c};

struct Guarded {
  std::string name;
  std::span<std::byte> mapping, pages, data;
};

std::list<Guarded> guarded;
// A failed allocation frees its buffer while it holds the lock.
std::recursive_mutex guarded_mutex;

}  // namespace

Buffer allocate_guarded(const std::string& name, std::size_t bytes) {
  const auto aligned = round_up(bytes, alignment);
  const auto usable = round_up(aligned, sysconf(_SC_PAGE_SIZE));
  const auto length = usable + 2 * guard_length;
  void* start =
      mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  const std::span mapping(static_cast<std::byte*>(start), length);
  const auto pages = mapping.subspan(guard_length, usable);
  const std::scoped_lock lock(guarded_mutex);
  const auto entry =
      guarded.insert(guarded.end(), {name, mapping, pages, pages.last(aligned).first(bytes)});
  Buffer buffer(entry->data.data(), [entry](std::byte*) {
    const std::scoped_lock while_freeing(guarded_mutex);
    munmap(entry->mapping.data(), entry->mapping.size());
    guarded.erase(entry);
  });
  if (mprotect(pages.data(), usable, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  madvise(pages.data(), usable, MADV_HUGEPAGE);
  std::ranges::fill(pages.first(usable - aligned), canary);
  std::ranges::fill(pages.last(aligned - bytes), canary);
  return buffer;
}

std::string damaged_canary() {
  const std::scoped_lock lock(guarded_mutex);
  for (const auto& [name, mapping, pages, data] : guarded) {
    const std::span before(pages.data(), data.data());
    for (const auto zone : {pages.subspan(before.size() + data.size()), before}) {
      const auto damaged =
          std::ranges::find_if(zone, [](std::byte held) { return held != canary; });
      if (damaged == zone.end()) continue;
      std::array<char, 128> text{};
      describe_address(&*damaged, text);
      return std::string("it writes ") + text.data();
    }
  }
  return {};
}

bool describe_address(const void* address, std::span<char> text) {
  const auto* at = static_cast<const std::byte*>(address);
  for (const auto& [name, mapping, pages, data] : guarded) {
    if (at < mapping.data() || at >= mapping.data() + mapping.size()) continue;
    const bool before = at < data.data();
    const auto distance = before ? data.data() - at : at - (data.data() + data.size()) + 1;
    return std::snprintf(text.data(), text.size(), "%td byte%s %s of %s", distance,
                         distance == 1 ? "" : "s", before ? "before the start" : "past the end",
                         name.c_str()) > 0;
  }
  return false;
}

}  // namespace upgate::kernels
