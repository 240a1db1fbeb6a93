#include "server/pages/page.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include "util/text.hpp"

namespace upgate::server {
namespace {
using dashboards::Tone;

std::string root_of(const Request& request) {
  std::string root;
  for (auto depth = std::ranges::count(request.path, '/'); depth > 1; --depth) root += "../";
  return root.empty() ? "./" : root;
}

std::string sign_in_path(const Request& request) {
  const auto query = dashboards::query_text(request.query);
  const auto here = request.path.substr(1) + (query.empty() ? "" : "?" + query);
  const bool returns = request.method != "POST" && !here.empty();
  return returns ? "sign-in?" + dashboards::query_text({{"next", here}}) : "sign-in";
}

View frame_view(const Call& call) {
  const auto& [context, request, caller, parts, form] = call;
  const auto root = root_of(request);
  auto menu = View::array();
  for (const auto& [path, text] : {std::pair{"", "Overview"},
                                   {"comparisons", "Comparisons"},
                                   {"searches", "Searches"},
                                   {"history", "History"},
                                   {"uploads", "Uploads"},
                                   {"runners", "Runners"}}) {
    if (std::string_view(path) == "uploads" ? caller.may(Scope::submit)
                                            : may_browse(context, caller))
      menu.push_back(
          {{"link", root + path}, {"text", text}, {"is_current", request.path.substr(1) == path}});
  }
  const bool may_sign_in = caller.name.empty() && request.path != "/sign-in";
  return {{"root", root},
          {"home", root},
          {"menu", menu},
          {"csrf", caller.form_token},
          {"signed_in", caller.session.empty() ? "" : caller.name},
          {"sign_in", may_sign_in ? root + sign_in_path(request) : ""}};
}

}  // namespace

bool may_browse(const Context& context, const Caller& caller) {
  return caller.may(Scope::read) || context.file.config.service.has_public_pages;
}

dashboards::Links links_of(const Call& call) {
  return {.root = root_of(call.request), .has_history = may_browse(call.context, call.caller)};
}

Response page_response(const Call& call, const std::string& name, View view, int status) {
  view["site"] = frame_view(call);
  view["new"] = links_of(call).to("new");
  // A report's address is a secret, so it is not sent as a referrer, and not indexed.
  return {status,
          dashboards::page(name, view),
          "text/html; charset=utf-8",
          {{"Content-Security-Policy", dashboards::content_policy(true)},
           {"Referrer-Policy", "same-origin"},
           {"X-Robots-Tag", "noindex"}}};
}

Response redirect(const Call& call, const std::string& path) {
  return {.status = 303, .headers = {{"Location", root_of(call.request) + path}}};
}

Response problem_page(const Call& call, const HttpError& problem) {
  if (problem.status == 401) return redirect(call, sign_in_path(call.request));
  if (problem.status == 413 && call.request.path == "/new")
    return page_response(call, "problem",
                         {{"title", "The file is too large"}, {"detail", too_large_text()}}, 413);
  const auto* title = problem.status == 404   ? "Not found"
                      : problem.status == 403 ? "Not allowed"
                      : problem.status >= 500 ? "The server failed"
                                              : "That did not work";
  return page_response(call, "problem",
                       {{"title", title}, {"detail", dashboards::capitalised(problem.what())}},
                       problem.status);
}

View privacy_switch(const Call& call, bool with_private) {
  if (!call.caller.may(Scope::see_private)) return {};
  auto parameters = call.request.query;
  parameters["private"] = with_private ? "" : "true";
  // Without its details, a private case has no page.
  const auto path = call.request.path.substr(1) + (call.request.path.ends_with("/case") ? "s" : "");
  return {{"link", links_of(call).to(path, parameters)},
          {"text", with_private ? "Hide private workloads" : "Show private workloads"}};
}

std::string when_text(db::Time time) {
  const auto parts = fmt::gmtime(std::chrono::system_clock::to_time_t(time));
  return fmt::format("{} {:%b %Y, %H:%M} UTC", parts.tm_mday, parts);
}

dashboards::Badge state_badge(const std::string& state, const std::string& verdict) {
  if (state == db::state::running) return dashboards::badge_of(std::nullopt);
  if (state == db::state::not_run) return {"Not run", Tone::unsure};
  if (state != db::state::done && verdict != "fail") return {dashboards::capitalised(state)};
  return dashboards::badge_of(
      core::from_name<core::Verdict>(verdict).value_or(core::Verdict::undecided));
}

View link_view(const std::string& text, const std::string& link) {
  return {{"text", text}, {"link", link}};
}

dashboards::Badge badge_of(const db::Comparison& comparison) {
  auto badge = state_badge(comparison.state, comparison.verdict);
  if (!comparison.is_search() || comparison.state != db::state::done) return badge;
  if (comparison.verdict == "pass") badge.text = comparison.task == "bisect" ? "Done" : "Found";
  if (comparison.verdict == "fail") badge.text = "None";
  return badge;
}

std::string title_of(const db::Comparison& comparison) {
  if (comparison.task == "recommend") return "What to take after " + comparison.baseline;
  return fmt::format("{}{} → {}", comparison.is_search() ? "Bisect " : "", comparison.baseline,
                     comparison.candidate);
}

View action_view(const db::Comparison& comparison, const dashboards::Links& links) {
  return comparison.is_open() ? link_view("Cancel", links.to(path_of(comparison) + "/cancel"))
                              : link_view("Rerun", links.to(path_of(comparison) + "/rerun"));
}

// Behind a proxy, only the operator knows the server's URL.
std::string own_url(const Call& call) {
  const auto& config = call.context.file.config;
  if (config.github && !config.github->public_url.empty()) return config.github->public_url;
  return config.service.url.empty() ? "http://" + call.request.header("host") : config.service.url;
}

View progress_view(const db::Job& job, Queue& queue) {
  if (job.id == 0 || !job.is_open()) return {};
  const auto [text, fraction] = queue.activity_of(job);
  const auto* usual = job.state == db::state::queued ? "Waiting for a runner" : "Starting";
  return {{"activity", text.empty() ? usual : text},
          {"percent", fraction ? View(std::lround(100 * *fraction)) : View()}};
}

// A token's name has no '#'.
std::string pull_path(const db::Comparison& comparison) {
  return util::contains(comparison.caller, "#")
             ? "pulls/" + util::replace_all(comparison.caller, "#", "/")
             : "";
}

void add_pager(View& list, const Call& call, dashboards::Parameters parameters) {
  const auto links = links_of(call);
  const auto path = call.request.path.substr(1);
  const bool is_first = !call.request.query.contains("before");
  const auto newest = links.to(path, parameters);
  parameters["before"] = list.value("last", "");
  const bool is_last = parameters["before"].empty();
  list.update({{"has_pages", !is_first || !is_last},
               {"back", "Newest"},
               {"previous", is_first ? "" : newest},
               {"onward", "Older"},
               {"next", is_last ? "" : links.to(path, parameters)}});
}

}  // namespace upgate::server
