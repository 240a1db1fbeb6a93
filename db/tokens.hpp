#pragma once
#include <optional>

#include "db/records.hpp"

// Only a token's SHA-256 is stored. It is random and long, so that needs no salt.
namespace upgate::db {

struct Token {
  std::string name;
  std::vector<std::string> scopes;
  Time created, revoked;
};

// Returns the secret, which cannot be had again. Throws InputError if a live token has the name.
[[nodiscard]] std::string make_token(Database& database, const std::string& name,
                                     const std::vector<std::string>& scopes);
// Throws InputError if no live token has the name.
void revoke_token(Database& database, const std::string& name);

[[nodiscard]] std::optional<Token> find_live_token(Database& database, const std::string& secret);
[[nodiscard]] std::vector<Token> list_tokens(Database& database);
// Revoked ones count, so that revoking the last never opens the service.
[[nodiscard]] bool has_tokens(Database& database);

}  // namespace upgate::db
