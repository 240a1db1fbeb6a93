#pragma once
#include "db/outbox.hpp"

// Pull requests, and the validations of their commits. Only the server interprets their JSON.
namespace upgate::db {

struct Validation {
  Id id = 0;  // 0 until it is stored
  PullId pull;
  std::string head, report_key;
  Time created;
  std::string details;
  bool is_upgrade = false;  // the commit moves or loses a pin
};

struct Pull {
  PullId id;
  bool is_watched = false;  // its comparisons may still change what GitHub shows
  std::string state;
  std::optional<Validation> validation;
};

[[nodiscard]] std::optional<Pull> find_pull(Database& database, const PullId& id);
[[nodiscard]] std::vector<PullId> watched_pulls(Database& database);
[[nodiscard]] std::optional<Validation> find_validation(Database& database,
                                                        const std::string& report_key);

// A pull request's validations with an id below `before`, newest first.
[[nodiscard]] std::vector<Validation> validations_of(Database& database, const PullId& id,
                                                     Id before, int limit);
// Each pull request's last validation that is an upgrade, if its id is below `before`. Newest
// first.
[[nodiscard]] std::vector<Validation> last_upgrades(Database& database, Id before, int limit);

// In one transaction, stores the pull request, its validation if that is new, and the updates, and
// marks the delivery, if any, as handled. An update is a key and a body, and replaces a waiting
// update with the same key.
void put_pull(Database& database, const Pull& pull,
              const std::vector<std::pair<std::string, std::string>>& updates, Id delivery);

// GitHub's id of the comment that is edited in place; 0 if it is not known.
[[nodiscard]] std::int64_t comment_id_of(Database& database, const PullId& id);
void put_comment_id(Database& database, const PullId& id, std::int64_t comment);

}  // namespace upgate::db
