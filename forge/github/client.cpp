#include "forge/github/client.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <jwt/jwt.hpp>
#include <nlohmann/json.hpp>

#include "forge/pins/remote_ref.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::forge {
using nlohmann::json;
namespace {

constexpr std::size_t most_writes_an_hour = 500;

std::string header_of(const system::HttpReply& reply, const std::string& name) {
  return util::trim(util::value_or(reply.headers, name));
}

json body_of(const system::HttpReply& reply) {
  auto body = reply.body.empty() ? json() : json::parse(reply.body, nullptr, false);
  if (body.is_discarded()) throw Outage("the answer is no JSON. Check api-url in [github].");
  return body;
}

std::string error_text_in(const system::HttpReply& reply) {
  auto body = json::parse(reply.body, nullptr, false);
  if (!body.is_object() || !body["message"].is_string()) return {};
  const auto needed = header_of(reply, "x-accepted-github-permissions");
  return body["message"].get<std::string>() +
         (body.contains("errors") ? " " + body["errors"].dump().substr(0, 300) : "") +
         (reply.status == 403 && !needed.empty() ? "; it needs " + needed : "");
}

std::string next_page(const system::HttpReply& reply) {
  const auto links = header_of(reply, "link");
  const auto relation = links.find("rel=\"next\"");
  if (relation == std::string::npos) return {};
  const auto start = links.rfind('<', relation) + 1;
  return links.substr(start, links.rfind('>', relation) - start);
}

}  // namespace

std::string clone_url_of(GitHubClient& github, const std::string& repository) {
  const auto answer = github.call(repository, "GET", "");
  if (!answer.is_object() || !answer.contains("clone_url") || !answer["clone_url"].is_string())
    throw Outage("GitHub did not say where to clone " + repository);
  return answer["clone_url"];
}

std::optional<Time> limit_in(const system::HttpReply& reply, Time now, int limit_count) {
  const auto seconds_in = [&](const char* name) {
    return util::parse_number<std::uint32_t>(header_of(reply, name));
  };
  std::optional<Time> until;
  if (const auto wait = seconds_in("retry-after"); wait && reply.status >= 400)
    until = now + std::chrono::seconds(*wait);
  if (const auto reset = seconds_in("x-ratelimit-reset");
      reset && seconds_in("x-ratelimit-remaining") == 0U) {
    // The reset time is by GitHub's clock, which may differ from ours.
    const auto date = curl_getdate(header_of(reply, "date").c_str(), nullptr);
    const auto theirs = date < 0 ? now : Time(std::chrono::seconds(date));
    until = std::max(until.value_or(now), now + (Time(std::chrono::seconds(*reset)) - theirs) + 1s);
  }
  const bool is_limit =
      reply.status == 429 ||
      (reply.status == 403 && util::contains(util::lower(reply.body), "rate limit"));
  if (!until && is_limit)
    until = now + 1min * (1U << std::min(static_cast<unsigned>(limit_count), 6U));
  return until ? std::optional(std::min<Time>(*until, now + 24h)) : std::nullopt;
}

GitHubClient::GitHubClient(core::GitHub settings, std::function<std::string()> credential,
                           std::function<Time()> now)
    : settings_(std::move(settings)),
      credential_(std::move(credential)),
      now_(std::move(now)),
      http_(settings_.ca_file),
      writes_{now_()} {  // the previous server may have just written
  const auto& url = settings_.api_url;
  if (url.starts_with("http://") && !system::is_loopback(system::host_of(url)))
    throw util::InputError("api-url in [github] would send the token in the clear. Use https://.");
  (void)(settings_.app_id.empty() ? credential_() : app_token());
}

std::string GitHubClient::app_token() const {
  namespace params = jwt::params;
  const auto key = credential_();
  const auto seconds = std::chrono::floor<std::chrono::seconds>(now_()).time_since_epoch().count();
  jwt::jwt_object token{params::algorithm("RS256"), params::secret(key)};
  // A minute's margin at each end allows for clocks that differ.
  token.add_claim("iat", seconds - 60)
      .add_claim("exp", seconds + 540)
      .add_claim("iss", settings_.app_id);
  std::error_code error;
  auto text = token.signature(error);
  if (error)
    throw util::InputError(
        "the GitHub App's private key cannot sign. Use the .pem file as GitHub made it.");
  return text;
}

std::string GitHubClient::own_url(const std::string& url) const {
  if (url.starts_with(root_of_url(settings_.api_url))) return url;
  throw Denial(400, "GitHub points to another host, which gets no token: " + system::host_of(url));
}

system::HttpReply GitHubClient::send(system::HttpRequest request, const std::string& token) {
  constexpr int most_redirects = 3;
  request.idle_timeout = 20;
  request.headers = {{"Accept", "application/vnd.github+json"},
                     {"Authorization", "Bearer " + token},
                     {"Content-Type", "application/json"},
                     {"User-Agent", "upgate"},
                     {"X-GitHub-Api-Version", "2022-11-28"}};
  const auto what =
      fmt::format("{} {}", request.method, request.url.substr(0, request.url.find('?')));
  for (int redirects = 0; redirects <= most_redirects; ++redirects) {
    if (now_() < paused_until_) throw Outage("waiting for GitHub's rate limit");
    system::HttpReply reply;
    try {
      reply = http_.send(request);
    } catch (const std::runtime_error& error) {
      throw Outage(util::replace_all(error.what(), "--ca-file", "ca-file in [github]"));
    }
    // A read succeeds between two limited writes, so only time, not a success, resets the count.
    if (now_() > paused_until_ + 10min) limit_count_ = 0;
    const auto limit = limit_in(reply, now_(), limit_count_);
    if (limit) paused_until_ = *limit;
    if (limit && reply.status >= 400) ++limit_count_;
    if (reply.status < 300) return reply;
    const auto failure = fmt::format("{}: HTTP {} {}", what, reply.status, error_text_in(reply));
    if (limit || reply.status >= 500 || reply.status == 408) throw Outage(failure);
    if (reply.status >= 400) throw Denial(reply.status, failure);
    request.url = own_url(header_of(reply, "location"));
  }
  throw Denial(400, what + " is redirected in circles");
}

std::string GitHubClient::token_for(const std::string& repository) {
  if (settings_.app_id.empty()) return credential_();
  auto& cached = tokens_[repository];
  if (now_() < cached.good_until) return cached.token;
  const auto& api = settings_.api_url;
  try {
    const std::int64_t installation =
        body_of(
            send({"GET", fmt::format("{}/repos/{}/installation", api, repository)}, app_token()))
            .at("id");
    // The token lasts an hour, and a fetch that uses it may take a while.
    const auto good_until = now_() + 45min;
    const auto url = fmt::format("{}/app/installations/{}/access_tokens", api, installation);
    cached = {body_of(send({"POST", url}, app_token())).at("token"), good_until};
  } catch (const Denial& denial) {
    // Always 401, since the caller would take a 404 to be about its own request.
    throw Denial(401, "{}. Check app-id and the key, and that the App is installed on {}.",
                 denial.what(), repository);
  }
  return cached.token;
}

system::HttpReply GitHubClient::send_for(const std::string& repository,
                                         const system::HttpRequest& request) {
  const auto token = token_for(repository);
  // The pause counts from the write's end, however it ends.
  const std::shared_ptr<void> on_exit(nullptr, [&](void*) {
    if (request.method != "GET") writes_.push_back(now_());
    if (writes_.size() > most_writes_an_hour) writes_.pop_front();
  });
  try {
    return send(request, token);
  } catch (const Denial& denial) {
    if (denial.status == 401 || denial.status == 403) tokens_.erase(repository);
    throw;
  }
}

json GitHubClient::call(const std::string& repository, const std::string& method,
                        const std::string& path, const std::string& body) {
  return body_of(send_for(
      repository,
      {method, fmt::format("{}/repos/{}{}", settings_.api_url, repository, path), {}, body}));
}

json GitHubClient::find(const std::string& repository, const std::string& path,
                        const std::function<bool(const json&)>& is_wanted) {
  constexpr int most_pages = 200;
  auto url = fmt::format("{}/repos/{}{}?per_page=100", settings_.api_url, repository, path);
  for (int page = 0; page < most_pages && !url.empty(); ++page) {
    const auto reply = send_for(repository, {"GET", own_url(url)});
    for (const auto& item : body_of(reply)) {
      if (is_wanted(item)) return item;
    }
    url = next_page(reply);
  }
  return {};
}

const std::string& GitHubClient::login() {
  const auto& api = settings_.api_url;
  if (!login_.empty()) return login_;
  if (settings_.app_id.empty())
    return login_ = body_of(send({"GET", api + "/user"}, credential_())).at("login");
  return login_ = body_of(send({"GET", api + "/app"}, app_token())).value("slug", "") + "[bot]";
}

GitSettings GitHubClient::git_settings(const std::string& repository,
                                       const std::string& clone_url) {
  const auto scope = "http." + root_of_url(clone_url);
  const auto pair = "x-access-token:" + token_for(repository);
  GitSettings settings{{scope + ".extraHeader",
                        "Authorization: Basic " + jwt::base64_encode(pair.data(), pair.size())},
                       {"credential.helper", ""}};
  if (!settings_.ca_file.empty()) settings[scope + ".sslCAInfo"] = settings_.ca_file;
  return settings;
}

bool GitHubClient::may_write() const {
  const auto now = now_();
  return now >= paused_until_ && now - writes_.back() > settings_.write_pause &&
         (writes_.size() < most_writes_an_hour || now - writes_.front() > 1h);
}

}  // namespace upgate::forge
