#pragma once
#include <chrono>
#include <exception>
#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

namespace upgate::db {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;
using Id = std::int64_t;

[[nodiscard]] inline Time now() {
  return std::chrono::time_point_cast<Time::duration>(std::chrono::system_clock::now());
}

// Whether it came from a disk that is full or failing, by way of SQLite or of any other file.
[[nodiscard]] bool is_disk_failure(const std::exception& error);

class Connection;

// The service's SQLite file. Safe from any thread, and beside other processes. Each function of
// this folder is one transaction, and what it wrote is on the disk when it returns.
class Database {
 public:
  // Creates or migrates it. Throws InputError, having changed nothing, if a newer release wrote it
  // or it is not upgate's.
  explicit Database(const std::filesystem::path& file);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // A consistent copy, while others go on writing. It appears whole or not at all.
  void back_up(const std::filesystem::path& copy);

 private:
  friend class Transaction;

  std::filesystem::path file_;
  std::mutex writing_, pooling_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace upgate::db
