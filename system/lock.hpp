#pragma once
#include <functional>
#include <optional>

#include "system/descriptor.hpp"

namespace upgate::system {

// A lock between processes. The kernel frees it when its owner dies, however that happens.
class FileLock {
 public:
  enum class Mode { shared, exclusive };

  // Waits for the lock, and calls `on_wait` once if it has to. Creates the file.
  [[nodiscard]] static FileLock acquire(const fs::path& file, Mode mode,
                                        const std::function<void()>& on_wait = {});
  // The holder of an exclusive lock may delete its file.
  [[nodiscard]] static std::optional<FileLock> try_acquire(const fs::path& file, Mode mode);

 private:
  explicit FileLock(Descriptor file) : file_(std::move(file)) {}
  Descriptor file_;
};

// $UPGATE_LOCK, else /tmp/upgate.lock.
[[nodiscard]] fs::path machine_lock_file();
// The machine-wide lock, for all users and caches.
// A timing holds it exclusively; builds and other heavy work share it.
[[nodiscard]] FileLock lock_machine(FileLock::Mode mode, const std::function<void()>& on_wait);

}  // namespace upgate::system
