#pragma once
#include <memory>

#include "server/http/router.hpp"

// The whole server, as `upgate serve` runs it.
namespace upgate::server {

// Where a data folder has its database.
[[nodiscard]] fs::path database_in(const fs::path& data);

// Creates the folder if needed, private to its owner, and returns the database's path.
fs::path make_data_folder(const fs::path& data);

// The API, the queue and the hand-off to Slurm, on threads of their own while this object lives.
class Service {
 public:
  // Throws InputError if another server has the data folder, or if `listen` is beyond loopback and
  // no token has been made.
  Service(const std::string& listen, const fs::path& data, ConfigFile file);
  ~Service();

  [[nodiscard]] std::string url() const;
  // For a runner on this machine.
  [[nodiscard]] std::string local_url() const;
  [[nodiscard]] const std::string& local_token() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace upgate::server
