#include "server/http/router.hpp"

#include <nlohmann/json.hpp>
#include <ranges>

#include "core/protocol/request_body.hpp"
#include "db/tokens.hpp"
#include "server/pages/page.hpp"
#include "system/http.hpp"
#include "system/interrupt.hpp"
#include "system/log.hpp"
#include "util/embedded.hpp"
#include "util/text.hpp"
#include "util/url.hpp"

namespace upgate::server {

util::EmbeddedFiles openapi_files();

namespace {

Response show_index(const Call& /*call*/) {
  return json_response({{"service", "upgate"}, {"openapi", "/api/v1/openapi.json"}});
}

Response show_health(const Call& call) {
  (void)db::has_tokens(call.context.database);
  return json_response({{"status", "ok"}});
}

Response show_openapi(const Call& /*call*/) { return {200, std::string(openapi_files()[0].text)}; }

Response show_metrics(const Call& call) {
  const auto& context = call.context;
  return {200, context.metrics.text(context.database, context.queue.runners()),
          "text/plain; version=0.0.4; charset=utf-8"};
}

std::vector<Route> own_routes() {
  return {{"GET", "/", Scope::none, show_index, {}, 0, Lane::at_once},
          {"GET", "/healthz", Scope::none, show_health, {}, 0, Lane::at_once},
          {"GET", "/api/v1/openapi.json", Scope::none, show_openapi},
          {"GET", "/metrics", Scope::read, show_metrics}};
}

std::vector<Route> joined(const std::vector<std::vector<Route>>& lists) {
  auto all = std::views::join(lists);
  return {all.begin(), all.end()};
}

// Empty if the path is not the route's.
std::optional<Strings> parts_in(const Route& route, std::string_view path) {
  Strings parts;
  std::string_view pattern = route.path;
  for (auto brace = pattern.find('{'); brace != std::string_view::npos; brace = pattern.find('{')) {
    if (!path.starts_with(pattern.substr(0, brace))) return std::nullopt;
    path.remove_prefix(brace);
    pattern.remove_prefix(pattern.find('}') + 1);
    const auto part = path.substr(0, path.find('/'));
    path.remove_prefix(part.size());
    parts.push_back(util::percent_decoded(std::string(part)));
  }
  return path == pattern ? std::optional(parts) : std::nullopt;
}

struct Match {
  const Route* route = nullptr;
  Strings parts;
  Strings other_methods;

  Match(const std::vector<Route>& among, const Request& request) {
    const auto method = request.method == "HEAD" ? "GET" : request.method;
    for (const auto& each : among) {
      auto found = parts_in(each, request.path);
      if (found && each.method != method) other_methods.push_back(each.method);
      if (!found || each.method != method) continue;
      route = &each;
      parts = std::move(*found);
      return;
    }
  }

  [[nodiscard]] bool has_path() const { return route != nullptr || !other_methods.empty(); }
};

// A browser that mistypes a page's path gets a page that says so.
bool is_for_page(const Request& request, const Match& in_api) {
  if (request.path.starts_with("/api/") || !request.path.starts_with('/')) return false;
  const bool has_page = Match(pages(), request).has_path();
  return in_api.has_path() ? has_page && request.asks_for_html()
                           : has_page || request.asks_for_html();
}

Response explain_failure(const Call& call, bool is_page) {
  const auto problem = current_error();
  return is_page && call.request.asks_for_html() ? problem_page(call, problem)
                                                 : problem_response(problem);
}

class Router {
 public:
  explicit Router(const Context& context) : context_(context) {}

  Dispatch operator()(const Request& request) {
    Match match(routes(), request);
    const bool is_page = is_for_page(request, match);
    if (is_page) match = Match(pages(), request);
    std::string name;
    Caller caller;
    try {
      caller =
          is_page ? context_.access.identify_reader(request) : context_.access.identify(request);
      if (!match.has_path())
        throw HttpError(404, is_page ? "there is no such page. Check its address."
                                     : "there is no such route. See /api/v1/openapi.json.");
      if (match.route == nullptr) {
        const auto& others = match.other_methods;
        auto response =
            problem_response({405, "this route takes " + util::join(others, " or ") + "."});
        response.headers["Allow"] = util::join(others, ", ");
        return refusal(name, response);
      }
      const auto& route = *match.route;
      name = route.method + " " + route.path;
      if (!is_page || route.scope != Scope::read || !may_browse(context_, caller))
        caller.require(route.scope);
      if (!is_page) check_parameters(route, request);
      if (route.scope == Scope::submit && route.method != "GET") count_change(caller);
      Dispatch dispatch{name, route.largest_body,
                        is_page && route.lane == Lane::pool ? Lane::pages : route.lane};
      if (is_page && request.asks_for_html())
        dispatch.refuse = [this, caller](const Request& refused, const HttpError& problem) {
          return problem_page({context_, refused, caller}, problem);
        };
      dispatch.answer = std::bind_front(answer, std::cref(context_), route.answer, is_page,
                                        std::move(caller), std::move(match.parts));
      return dispatch;
    } catch (...) {
      return refusal(name, explain_failure({context_, request, caller}, is_page));
    }
  }

 private:
  static constexpr int most_submissions = 1200;  // for each caller in a minute

  static Dispatch refusal(const std::string& route, const Response& response) {
    return {.route = route,
            .answer = [response](const Request&) { return response; },
            .is_refusal = true};
  }

  static Response answer(const Context& context, Response (*route)(const Call&), bool is_page,
                         const Caller& caller, const Strings& parts, const Request& request) {
    Call call{context, request, caller, parts};
    try {
      if (is_page && request.method == "POST") {
        call.form = read_form(request, caller.may(Scope::submit));
        require_own_form(request, caller, call.form.text("csrf"));
      }
      return route(call);
    } catch (...) {
      return explain_failure(call, is_page);
    }
  }

  static void check_parameters(const Route& route, const Request& request) {
    for (const auto& [name, value] : request.query) {
      if (util::has(route.parameters, name)) continue;
      const auto valid = route.parameters.empty() ? "none" : util::join(route.parameters, ", ");
      throw HttpError(400, "'{}': there is no such parameter. Valid: {}.", name, valid).about(name);
    }
  }

  void count_change(const Caller& caller) {
    if (const auto now = system::Clock::now(); now - minute_ >= std::chrono::minutes(1)) {
      minute_ = now;
      submissions_.clear();
    }
    if (++submissions_[caller.name] > most_submissions)
      throw HttpError(429, "a token may make {} changes a minute.", most_submissions);
  }

  const Context& context_;
  system::Clock::time_point minute_;
  std::map<std::string, int> submissions_;
};

}  // namespace

db::Id Call::id() const {
  const auto id = util::parse_number<db::Id>(parts.at(0));
  if (!id) throw HttpError(404, "an id is a whole number.").about("id");
  return *id;
}

const std::vector<Route>& routes() {
  static const auto all = joined(
      {own_routes(), comparison_routes(), github_routes(), runner_routes(), workload_routes()});
  return all;
}

const std::vector<Route>& pages() {
  static const auto all = joined({list_pages(), review_pages(), search_pages(), pull_pages(),
                                  history_pages(), form_pages(), session_pages()});
  return all;
}

HttpError current_error() {
  try {
    throw;
  } catch (const HttpError& problem) {
    return problem;
  } catch (const core::FieldError& error) {
    return HttpError(400, error.what()).about(error.field);
  } catch (const util::InputError& error) {
    return {400, error.what()};
  } catch (const db::Conflict& conflict) {
    return {409, conflict.what()};
  } catch (const db::QueueFull& full) {
    return {429, full.what()};
  } catch (const system::Interrupted&) {
    return {503, "the server is stopping. Try again."};
  } catch (const std::exception& error) {
    system::log(system::Level::error, "request failed", {{"error", error.what()}});
    if (db::is_disk_failure(error))
      return {503,
              "the disk of the server's data folder is full or failing. Try again once its "
              "operator has made room."};
    return {500, "the server failed; its log has the cause. Try again."};
  }
}

Handlers handlers_of(const Context& context) {
  const auto observe = [&context](const Request& request, const std::string& route, int status,
                                  util::Seconds took) {
    // The client chooses how long it waits, and such times would distort the route's other times.
    const bool waited = status == 200 && request.query.contains("wait");
    context.metrics.count_request(waited ? route + "?wait" : route, status, took);
    // Reads and runners' calls are too many to log, and the queue logs what they change.
    if (status < 400 && (request.method == "GET" || status == 200 || status == 204)) return;
    system::log(status < 400 ? system::Level::info : system::Level::warning, "request",
                {{"method", request.method.substr(0, 16)},
                 {"path", request.path.substr(0, 200)},
                 {"status", std::int64_t{status}},
                 {"milliseconds", static_cast<std::int64_t>(took.count() * 1000)}});
  };
  return {Router(context), observe};
}

}  // namespace upgate::server
