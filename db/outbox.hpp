#pragma once
#include <optional>

#include "db/records.hpp"

// The messages between upgate and GitHub: deliveries to handle, and updates to send.
namespace upgate::db {

struct PullId {
  std::string repository;
  std::int64_t number = 0;

  auto operator<=>(const PullId&) const = default;
};

enum class Box { deliveries, outbox };

struct Message {
  Id id = 0;
  PullId pull;
  Time created;
  int attempts = 0;  // before the current attempt
  std::string body;
};

// Returns false, and stores nothing, if a delivery with that id or that payload came before.
bool put_delivery(Database& database, const std::string& guid, const std::string& sha256,
                  const Message& message, bool is_command);

// The oldest message that is due. A delivery also waits for the earlier deliveries of its pull
// request. The attempt is counted before it is made, so that a kill cannot hide it.
[[nodiscard]] std::optional<Message> take_message(Database& database, Box box, Time now);
void defer_message(Database& database, Box box, Id id, Time until);
void close_message(Database& database, Box box, Id id);

struct Backlog {
  std::int64_t count = 0;
  Time oldest;
};
[[nodiscard]] Backlog backlog_of(Database& database, Box box);

// Deliveries with commands are remembered for ever, so that no command can be replayed.
void forget_deliveries(Database& database, Time before);

[[nodiscard]] Time github_pause(Database& database);
void put_github_pause(Database& database, Time until);

}  // namespace upgate::db
