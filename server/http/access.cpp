#include "server/http/access.hpp"

#include "db/jobs.hpp"
#include "db/tokens.hpp"
#include "system/http.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

const char* name_of(Scope scope) { return scope_names.at(static_cast<std::size_t>(scope)); }

std::string bearer_of(const Request& request) {
  const auto parts = util::words(request.header("authorization"));
  return parts.size() == 2 && util::lower(parts[0]) == "bearer" ? parts[1] : "";
}

std::string session_of(const Request& request) {
  for (const auto& cookie : util::split(request.header("cookie"), ';')) {
    const auto parts = util::split(util::trim(cookie), '=');
    if (parts.size() == 2 && parts[0] == session_cookie) return parts[1];
  }
  return {};
}

// Any web page can send requests to loopback, by address or through a host name of its own.
void require_local_client(const Request& request) {
  const auto host = util::lower(request.header("host"));
  if (!system::is_loopback(system::host_of("http://" + host)) ||
      request.headers.contains("forwarded") || request.headers.contains("x-forwarded-for")) {
    throw HttpError(
        403,
        "until a token has been made, the Host must be loopback, with no proxy between. "
        "Make one with 'upgate token create'.")
        .about("Host");
  }
  if (const auto origin = request.header("origin"); !origin.empty() && origin != "http://" + host)
    throw HttpError(403, "a page from another Origin cannot call this server.").about("Origin");
}

}  // namespace

bool Caller::may(Scope scope) const {
  const auto has = [&](Scope held) { return util::has(scopes, name_of(held)); };
  return scope == Scope::none || has(scope) || has(Scope::admin) ||
         (scope == Scope::read && (has(Scope::submit) || has(Scope::see_private)));
}

void Caller::require(Scope scope) const {
  if (may(scope)) return;
  if (name.empty())
    throw HttpError(401,
                    "the token is missing, unknown or revoked. Send one as 'Authorization: Bearer "
                    "TOKEN'; upgate's own commands take it from UPGATE_TOKEN.");
  throw HttpError(403, "this needs the scope '{}', and the token '{}' has: {}.", name_of(scope),
                  name, util::join(scopes, ", "));
}

void require_own_form(const Request& request, const Caller& caller, const std::string& form_token) {
  // A browser sends Sec-Fetch-Site only over HTTPS or to loopback. The sign-in form has no token,
  // so these headers are its only protection.
  const auto site = request.header("sec-fetch-site");
  const auto origin = request.header("origin");
  const bool is_own = site.empty()
                          ? origin.empty() || origin.ends_with("://" + request.header("host"))
                          : site == "same-origin";
  if (!is_own)
    throw HttpError(403,
                    "this form came from another site's page. If it did not, a proxy must pass the "
                    "Host header on.");
  if (util::sha256(form_token) != util::sha256(caller.form_token))
    throw HttpError(
        403,
        "this form is from before a sign-in or a restart. Go back, reload it, and send it again.");
}

Access::Access(db::Database& database) : database_(database), local_token_(util::random_secret()) {}

Caller Access::identify(const Request& request) const {
  if (const auto secret = bearer_of(request); !secret.empty()) {
    if (auto token = db::find_live_token(database_, secret)) return {token->name, token->scopes};
    const auto digest = util::sha256(secret);
    // These names have a space, so no stored token can have the same name.
    if (digest == util::sha256(local_token_)) return {"local runner", {name_of(Scope::runner)}};
    if (const auto job = db::find_job_by_ticket(database_, digest))
      return {"Slurm runner", {name_of(Scope::runner)}, job->id};
  }
  if (db::has_tokens(database_)) return {};
  require_local_client(request);
  return {"local user", {name_of(Scope::admin)}};
}

Caller Access::identify_reader(const Request& request) const {
  auto caller = identify(request);
  auto secret = local_token_ + caller.name;
  if (const auto session = session_of(request); caller.name.empty() && !session.empty()) {
    if (const auto token = db::find_session(database_, session, db::now()))
      caller = {.name = token->name, .scopes = token->scopes, .session = secret = session};
  }
  if (!caller.name.empty()) caller.form_token = util::sha256("form " + secret);
  return caller;
}

}  // namespace upgate::server
