#include "system/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>

namespace upgate::system {
namespace {
using std::chrono::milliseconds;
constexpr std::size_t longest_line = 64U << 20U;
// A signal that arrives just before poll() is noticed after this long.
constexpr Clock::duration longest_poll = milliseconds(250);
}  // namespace

Descriptor::Descriptor(int result, const std::string& action) : number_(result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + action);
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::append_to(const fs::path& file) {
  return {open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
          "write " + file.string()};
}

std::pair<Channel, Descriptor> Channel::open() {
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  return {Channel({ends[0], "open a channel"}), Descriptor(ends[1], "open a channel")};
}

void Channel::write_line(std::string_view line) {
  const auto whole = std::string(line) + '\n';
  for (std::string_view rest = whole; !rest.empty();) {
    const auto sent = send(socket_.number(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0) return;
    rest.remove_prefix(sent);
  }
}

void Channel::finish_writing() { shutdown(socket_.number(), SHUT_WR); }

std::optional<std::string> Channel::read_line(Clock::time_point deadline) {
  for (std::size_t searched = 0;;) {
    throw_if_interrupted();
    const auto end = pending_.find('\n', searched);
    searched = pending_.size();
    if (end != std::string::npos) {
      auto line = pending_.substr(0, end);
      pending_.erase(0, end + 1);
      return line;
    }
    if (searched > longest_line || (closed_ && searched > 0)) return std::exchange(pending_, {});
    if (closed_) return std::nullopt;

    // Polls even past the deadline: an answer that came while we were suspended is on time.
    const auto wait = std::clamp(deadline - Clock::now(), Clock::duration{}, longest_poll);
    pollfd readable{.fd = socket_.number(), .events = POLLIN};
    if (poll(&readable, 1, static_cast<int>(std::chrono::ceil<milliseconds>(wait).count())) > 0) {
      std::array<char, 16384> chunk;
      const auto size = read(socket_.number(), chunk.data(), chunk.size());
      closed_ = size <= 0;
      if (!closed_) pending_.append(chunk.data(), size);
    } else if (wait == Clock::duration{}) {
      return std::nullopt;
    }
  }
}

}  // namespace upgate::system
