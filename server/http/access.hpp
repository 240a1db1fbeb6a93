#pragma once
#include <array>

#include "db/records.hpp"
#include "server/http/message.hpp"

// Who is calling, and what the caller may do.
namespace upgate::server {

enum class Scope { read, submit, runner, admin, see_private, none };
// The scopes that a token may have.
inline constexpr std::array scope_names{"read", "submit", "runner", "admin", "private"};

inline constexpr std::string_view session_cookie = "upgate_session";

struct Caller {
  std::string name;
  Strings scopes;
  db::Id only_job = 0;     // for a runner that Slurm started
  std::string session;     // the session's secret, if the caller sent a cookie
  std::string form_token;  // its forms must carry this; no other site can know it

  // `admin` includes all, and `submit` and `private` include `read`.
  [[nodiscard]] bool may(Scope scope) const;
  // Throws HttpError.
  void require(Scope scope) const;
};

// Throws HttpError unless the form came from a page that this server gave to this caller.
void require_own_form(const Request& request, const Caller& caller, const std::string& form_token);

// Safe from any thread.
class Access {
 public:
  // Until a token has been made, local clients need none, so the server must then be on loopback.
  explicit Access(db::Database& database);

  // Without a valid token, the caller has no name or scope. Throws HttpError for a request that a
  // web page of another site may have made.
  [[nodiscard]] Caller identify(const Request& request) const;
  // The same for a page, where a session counts too. A session never counts for the API.
  [[nodiscard]] Caller identify_reader(const Request& request) const;

  // The local runner's token. It lasts as long as this process, and does not turn on
  // authentication.
  [[nodiscard]] const std::string& local_token() const { return local_token_; }

 private:
  db::Database& database_;
  std::string local_token_;
};

}  // namespace upgate::server
