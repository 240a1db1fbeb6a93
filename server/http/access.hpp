#pragma once
#include <array>

#include "db/records.hpp"
#include "server/http/message.hpp"

namespace upgate::server {

enum class Scope { read, submit, runner, admin, see_private, none };
// Those that a token may have.
inline constexpr std::array scope_names{"read", "submit", "runner", "admin", "private"};

inline constexpr std::string_view session_cookie = "upgate_session";

struct Caller {
  std::string name;
  std::vector<std::string> scopes;
  db::Id only_job = 0;     // for a runner that Slurm started
  std::string session;     // its cookie, if it came by one
  std::string form_token;  // what its forms must carry; no page of another site can know it

  // `admin` includes all, and `submit` and `private` include `read`.
  [[nodiscard]] bool may(Scope scope) const;
  // Throws HttpError.
  void require(Scope scope) const;
};

// Throws HttpError unless the form came from one of this site's pages, and from the caller's own.
void require_own_form(const Request& request, const Caller& caller, const std::string& form_token);

// Who is calling. Safe from any thread.
class Access {
 public:
  // Until a token has been made, it admits local clients, so the server must be on loopback then.
  explicit Access(db::Database& database);

  // Without a valid token, the caller has no name or scope. Throws HttpError for a request that a
  // web page of another site may have made.
  [[nodiscard]] Caller identify(const Request& request) const;
  // The same for a page, where a session counts too. It never does for the API.
  [[nodiscard]] Caller identify_reader(const Request& request) const;

  // A runner's token that lasts as long as this process, and does not count as one that was made.
  [[nodiscard]] const std::string& local_token() const { return local_token_; }

 private:
  db::Database& database_;
  std::string local_token_;
};

}  // namespace upgate::server
