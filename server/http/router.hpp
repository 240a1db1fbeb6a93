#pragma once
#include "server/http/access.hpp"
#include "server/http/listener.hpp"
#include "server/http/message.hpp"
#include "server/jobs/queue.hpp"

// The routes of the API and of the pages, and what their handlers are given.
namespace upgate::server {

// The operator's file. Runners get its text, and read it themselves.
struct ConfigFile {
  std::string path, text;
  core::Config config;
};

// What every route works with.
struct Context {
  const ConfigFile& file;
  fs::path data;
  db::Database& database;
  Metrics& metrics;
  Queue& queue;
  const Access& access;
  std::string public_url, webhook_secret;
};

struct Call {
  const Context& context;
  const Request& request;
  Caller caller;
  Strings parts;  // the path's values for the route's {braces}
  Form form;      // of a page's POST, which has passed require_own_form

  // The first of `parts`. Throws HttpError if it is not an id.
  [[nodiscard]] db::Id id() const;
};

struct Route {
  std::string method, path;
  Scope scope;
  Response (*answer)(const Call&);  // may throw HttpError, InputError and db's refusals
  Strings parameters;
  std::size_t largest_body = 0;
  Lane lane = Lane::pool;
};

// The API's routes.
[[nodiscard]] const std::vector<Route>& routes();
// The dashboard's routes. They accept a session and ignore unknown parameters. Where the API has
// the same path, the page is for requests that ask for HTML.
[[nodiscard]] const std::vector<Route>& pages();
// Each of these is defined by one file in server/api.
[[nodiscard]] std::vector<Route> comparison_routes();
[[nodiscard]] std::vector<Route> github_routes();
[[nodiscard]] std::vector<Route> runner_routes();
[[nodiscard]] std::vector<Route> workload_routes();

// What to tell the caller of the exception that is being handled.
[[nodiscard]] HttpError current_error();

// The context must outlive the handlers.
[[nodiscard]] Handlers handlers_of(const Context& context);

}  // namespace upgate::server
