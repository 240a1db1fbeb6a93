#pragma once
#include <chrono>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "util/aliases.hpp"

// Opens, migrates and backs up the service's database.
namespace upgate::db {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;
using Id = std::int64_t;

[[nodiscard]] inline Time now() {
  return std::chrono::time_point_cast<Time::duration>(std::chrono::system_clock::now());
}

// Whether the error, from SQLite or from any other file, means a full or failing disk.
[[nodiscard]] bool is_disk_failure(const std::exception& error);

class Connection;

// The service's SQLite file. Safe from any thread, and beside other processes. Each function of
// this folder is one transaction, and what it wrote is on the disk when it returns.
class Database {
 public:
  // Creates or migrates the file. Throws InputError, having changed nothing, if a newer release
  // wrote the file or it is not upgate's.
  explicit Database(const fs::path& file);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // Makes a consistent copy while others go on writing. The copy appears whole or not at all.
  void back_up(const fs::path& copy);

 private:
  friend class Transaction;

  fs::path file_;
  std::mutex writing_, pooling_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace upgate::db
