#include "server/access.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "db/jobs.hpp"
#include "db/tokens.hpp"
#include "system/http.hpp"

namespace upgate::server {
namespace {

const char* name_of(Scope scope) { return scope_names.at(static_cast<std::size_t>(scope)); }

std::string bearer_of(const Request& request) {
  const auto parts = core::words(request.header("authorization"));
  return parts.size() == 2 && core::lower(parts[0]) == "bearer" ? parts[1] : "";
}

// Any web page can send requests to loopback: by its address, or by a name of its own for it.
void require_local_client(const Request& request) {
  const auto host = core::lower(request.header("host"));
  if (!system::is_loopback(system::host_of("http://" + host)) ||
      request.headers.contains("forwarded") || request.headers.contains("x-forwarded-for")) {
    throw Problem(403,
                  "until a token has been made, the Host must be loopback, with no proxy between. "
                  "Make one with 'upgate token create'.",
                  "Host");
  }
  if (const auto origin = request.header("origin"); !origin.empty() && origin != "http://" + host)
    throw Problem(403, "a page from another Origin cannot call this server.", "Origin");
}

}  // namespace

bool Caller::may(Scope scope) const {
  const auto has = [&](Scope held) { return std::ranges::count(scopes, name_of(held)) > 0; };
  return scope == Scope::none || has(scope) || has(Scope::admin) ||
         (scope == Scope::read && (has(Scope::submit) || has(Scope::see_private)));
}

void Caller::require(Scope scope) const {
  if (may(scope)) return;
  if (name.empty()) {
    throw Problem(401,
                  "the token is missing, unknown or revoked. Send one as 'Authorization: Bearer "
                  "TOKEN'; upgate's own commands take it from UPGATE_TOKEN.");
  }
  throw Problem(403, fmt::format("this needs the scope '{}', and the token '{}' has: {}.",
                                 name_of(scope), name, core::join(scopes, ", ")));
}

Access::Access(db::Database& database) : database_(database), local_token_(core::random_secret()) {}

Caller Access::identify(const Request& request) const {
  if (const auto secret = bearer_of(request); !secret.empty()) {
    if (auto token = db::find_live_token(database_, secret)) return {token->name, token->scopes};
    const auto digest = core::sha256(secret);
    // A token's own name holds no space.
    if (digest == core::sha256(local_token_)) return {"local runner", {name_of(Scope::runner)}};
    if (const auto job = db::find_job_by_ticket(database_, digest))
      return {"Slurm runner", {name_of(Scope::runner)}, job->id};
  }
  if (db::has_tokens(database_)) return {};
  require_local_client(request);
  return {"local user", {name_of(Scope::admin)}};
}

}  // namespace upgate::server
