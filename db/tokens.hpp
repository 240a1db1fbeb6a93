#pragma once
#include <optional>

#include "db/records.hpp"

// API tokens and dashboard sessions. Only a secret's SHA-256 is stored. Secrets are long and
// random, so they need no salt.
namespace upgate::db {

struct Token {
  std::string name;
  Strings scopes;
  Time created, revoked;
};

// Returns the secret, which cannot be recovered. Throws InputError if a live token has the name.
[[nodiscard]] std::string make_token(Database& database, const std::string& name,
                                     const Strings& scopes);
// Throws InputError if no live token has the name.
void revoke_token(Database& database, const std::string& name);

[[nodiscard]] std::optional<Token> find_live_token(Database& database, const std::string& secret);
[[nodiscard]] std::vector<Token> list_tokens(Database& database);
// Revoked tokens count, so that revoking the last token never opens the service to everyone.
[[nodiscard]] bool has_tokens(Database& database);

// A session stands for its token in a browser, until it is this old or the token is revoked.
inline constexpr std::chrono::days session_life{7};
// Returns the session's secret. The token must be live, and keeps only its newest hundred sessions.
[[nodiscard]] std::string start_session(Database& database, const std::string& token);
[[nodiscard]] std::optional<Token> find_session(Database& database, const std::string& secret,
                                                Time now);
void end_session(Database& database, const std::string& secret);

}  // namespace upgate::db
