#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "system/interrupt.hpp"
#include "util/aliases.hpp"

// File descriptors, and line-based channels to child processes.
namespace upgate::system {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  // Takes a system call's result. Throws std::system_error, naming `action`, if it failed.
  Descriptor(int result, const std::string& action);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  [[nodiscard]] static Descriptor append_to(const fs::path& file);
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_ = -1;
};

// Our end of a two-way exchange of lines with a child process.
class Channel {
 public:
  // Returns our end and the child's.
  [[nodiscard]] static std::pair<Channel, Descriptor> open();

  // A child that is gone is no error here: the next read finds the channel closed.
  void write_line(std::string_view line);
  // Tells the child that nothing more will come.
  void finish_writing();
  // Empty at the deadline, or once closed(). Lines over 64 MiB come in parts.
  [[nodiscard]] std::optional<std::string> read_line(
      Clock::time_point deadline = Clock::time_point::max());
  [[nodiscard]] bool closed() const { return closed_; }

 private:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  Descriptor socket_;
  std::string pending_;
  bool closed_ = false;
};

}  // namespace upgate::system
