#include "db/tokens.hpp"

#include "db/transaction.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::db {
namespace {

const std::string select_tokens = "SELECT name, scopes, created, revoked FROM tokens ";

}  // namespace

std::string make_token(Database& database, const std::string& name, const Strings& scopes) {
  auto secret = "upgate_" + util::random_secret();
  if (write(database,
            "INSERT OR IGNORE INTO tokens (name, scopes, created, sha256) VALUES (?, ?, ?, ?)",
            name, util::join(scopes, " "), now(), util::sha256(secret)) == 0)
    throw util::InputError("there is a token named '{}'. Revoke it, or choose another name.", name);
  return secret;
}

void revoke_token(Database& database, const std::string& name) {
  if (write(database, "UPDATE tokens SET revoked = ? WHERE name = ? AND revoked = 0", now(),
            name) == 0)
    throw util::InputError("no live token is named '{}'. 'upgate token list' shows them.", name);
}

std::optional<Token> find_live_token(Database& database, const std::string& secret) {
  return read(database).first<Token>(select_tokens + "WHERE sha256 = ? AND revoked = 0",
                                     util::sha256(secret));
}

std::vector<Token> list_tokens(Database& database) {
  return read(database).all<Token>(select_tokens + "ORDER BY rowid");
}

bool has_tokens(Database& database) {
  return read(database).first<std::int64_t>("SELECT 1 FROM tokens LIMIT 1").has_value();
}

std::string start_session(Database& database, const std::string& token) {
  auto secret = util::random_secret();
  Transaction transaction(database, Transaction::writing);
  transaction.run("INSERT INTO sessions VALUES (?, ?, ?)", util::sha256(secret),
                  util::sha256(token), now());
  transaction.run(
      "DELETE FROM sessions WHERE created < ? OR rowid IN "
      "(SELECT rowid FROM sessions WHERE token = ? ORDER BY rowid DESC LIMIT -1 OFFSET 100)",
      Time(now() - session_life), util::sha256(token));
  transaction.commit();
  return secret;
}

std::optional<Token> find_session(Database& database, const std::string& secret, Time now) {
  return read(database).first<Token>(
      select_tokens +
          "WHERE revoked = 0 AND sha256 = "
          "(SELECT token FROM sessions WHERE sha256 = ? AND created > ?)",
      util::sha256(secret), Time(now - session_life));
}

void end_session(Database& database, const std::string& secret) {
  write(database, "DELETE FROM sessions WHERE sha256 = ?", util::sha256(secret));
}

}  // namespace upgate::db
