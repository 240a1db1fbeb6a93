#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "kernels/worker/requests.hpp"

namespace upgate::kernels {
namespace {

// Linux has no such system call. The emulator's plugin sees it, and writes its count to the pipe.
constexpr long count_call = 0x5550;

std::int64_t instructions_so_far() {
  static const auto ends = [] {
    std::array made{-1, -1};
    return pipe2(made.data(), O_NONBLOCK) == 0 ? made : std::array{-1, -1};
  }();
  syscall(count_call, ends[1]);
  std::int64_t count = 0;
  if (read(ends[0], &count, sizeof count) != sizeof count)
    throw Unsupported(Refusal::invalid, "the emulator does not count instructions");
  return count;
}

}  // namespace

std::int64_t count_instructions(const Pass& pass, const Say& say) {
  std::int64_t count = 0;
  for (int run = 0; run < 2; ++run) {
    say(core::protocol::Step{core::protocol::Phase::execute});
    const auto before = instructions_so_far();
    for (const auto& layer : pass) layer.run();
    count = instructions_so_far() - before;
  }
  return count;
}

}  // namespace upgate::kernels
