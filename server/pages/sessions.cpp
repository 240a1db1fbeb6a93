// Signing in with a token, and out.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "db/tokens.hpp"
#include "server/pages/page.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {

// Lax, so that a link from a pull request arrives signed in.
std::string cookie_of(const Request& request, const std::string& secret,
                      std::chrono::seconds life) {
  return fmt::format("{}={}; Max-Age={}; Path=/; HttpOnly; SameSite=Lax{}", session_cookie, secret,
                     life.count(),
                     request.header("origin").starts_with("https://") ? "; Secure" : "");
}

// The text goes into a Location header, after a prefix that keeps the redirect on this site.
std::string safe_return_path(const std::string& next) {
  return util::is_word(next, "/?&=%._~-") ? next : "";
}

Response sign_in_page(const Call& call, const std::string& next, const std::string& error) {
  return page_response(
      call, "sign_in",
      {{"title", "Sign in"},
       {"next", next},
       {"fault", error},
       {"example", dashboards::command_view("upgate", "upgate token create NAME --scope submit")}},
      error.empty() ? 200 : 403);
}

Response show_sign_in(const Call& call) {
  // Until there is a token, nobody needs one.
  if (!db::has_tokens(call.context.database)) return redirect(call, "");
  return sign_in_page(call, call.request.parameter("next"), "");
}

Response sign_in(const Call& call) {
  auto& database = call.context.database;
  const auto secret = call.form.text("token");
  const auto next = call.form.text("next");
  const auto token = db::find_live_token(database, secret);
  if (!token)
    return sign_in_page(call, next,
                        "That token is unknown or revoked. Paste all of it, with “upgate_”.");
  if (!Caller{token->name, token->scopes}.may(Scope::read))
    return sign_in_page(call, next, "That token is for a runner, and may not read.");
  auto response = redirect(call, safe_return_path(next));
  response.headers["Set-Cookie"] =
      cookie_of(call.request, db::start_session(database, secret), db::session_life);
  return response;
}

Response sign_out(const Call& call) {
  if (!call.caller.session.empty()) db::end_session(call.context.database, call.caller.session);
  auto response = redirect(call, "");
  response.headers["Set-Cookie"] = cookie_of(call.request, "", {});
  return response;
}

}  // namespace

std::vector<Route> session_pages() {
  constexpr std::size_t largest_form = 32U << 10U;
  return {{"GET", "/sign-in", Scope::none, show_sign_in},
          {"POST", "/sign-in", Scope::none, sign_in, {}, largest_form},
          {"POST", "/sign-out", Scope::none, sign_out, {}, largest_form}};
}

}  // namespace upgate::server
