#include "kernels/process/jit_map.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>

// Each line of the map has a start, a size and a name.
namespace upgate::kernels {
namespace {
int jit_map = -1;
}

void adopt_jit_map() {
  if (jit_map >= 0) return;
  std::array<char, 64> path{};
  (void)std::snprintf(path.data(), path.size(), "/tmp/perf-%d.map", getpid());
  jit_map = open(path.data(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (jit_map >= 0) unlink(path.data());
}

// Addresses are reused, so the last line that matches wins.
bool find_jit_kernel(const void* code, std::span<char> name) {
  static std::array<char, std::size_t{1} << 20U> tail{};
  const auto size = lseek(jit_map, 0, SEEK_END);
  if (pread(jit_map, tail.data(), tail.size() - 1,
            std::max<off_t>(size - std::ssize(tail) + 1, 0)) <= 0)
    return false;
  for (char *line = tail.data(), *end = nullptr; (end = std::strchr(line, '\n')) != nullptr;
       line = end + 1) {
    const auto start = std::strtoull(line, &line, 16);
    const auto length = std::strtoull(line, &line, 16);
    if (line < end && reinterpret_cast<std::uintptr_t>(code) - start < length)
      (void)std::snprintf(name.data(), name.size(), "%.*s", static_cast<int>(end - line - 1),
                          line + 1);
  }
  return name[0] != '\0';
}

core::protocol::Created take_jit_kernels() {
  static off_t taken = 0;
  adopt_jit_map();
  std::string text(std::max<off_t>(lseek(jit_map, 0, SEEK_END) - taken, 0), '\0');
  taken += std::max<ssize_t>(pread(jit_map, text.data(), text.size(), taken), 0);
  core::protocol::Created created;
  std::istringstream lines(text);
  for (std::string start, size, name; std::getline(lines >> start >> size >> std::ws, name);) {
    created.code_bytes += std::strtoll(size.c_str(), nullptr, 16);
    // Some releases number their kernels.
    created.kernels.push_back(name.substr(0, name.find('.')));
  }
  return created;
}

}  // namespace upgate::kernels
