#pragma once
#include <fmt/format.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include <atomic>
#include <jwt/jwt.hpp>
#include <mutex>
#include <set>

#include "server/http/listener.hpp"
#include "tests/support/api.hpp"
#include "tests/support/git_repository.hpp"
#include "tests/support/processes.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"
#include "util/url.hpp"

namespace upgate::test {

// GitHub Enterprise Server on loopback, with the private repository acme/framework: git over HTTP,
// and the REST routes that upgate uses, as GitHub's documentation has them. A request that breaks
// one of its rules fails the test. The App has only the permissions that the manual names.
class GitHubStandIn {
 public:
  static constexpr auto secret = "the webhook's secret", user_token = "github_pat_1",
                        app_id = "4711";

  // What the next request that holds `what`, such as "POST /statuses", gets in place of its answer.
  struct Fault {
    std::string what;
    int status = 0;
    bool takes_effect = false;     // it takes effect all the same
    std::chrono::seconds limit{};  // a rate limit: by retry-after with a 429, else by its reset
  };

  explicit GitHubStandIn(const fs::path& root)
      : framework(root / "acme/framework.git"), root_(root) {
    http_.start({[this](const server::Request&) {
                   return server::Dispatch{"", 1U << 20U, server::Lane::pool,
                                           std::bind_front(&GitHubStandIn::answer, this)};
                 },
                 [](auto&&...) {}});
  }
  GitHubStandIn(const GitHubStandIn&) = delete;
  GitHubStandIn& operator=(const GitHubStandIn&) = delete;
  ~GitHubStandIn() { holds_answer = false; }

  // The [github] table, with the secrets put into the data folder.
  std::string configure(const fs::path& data, bool as_app) {
    put(data / "github/webhook-secret", secret + std::string("\r\n"));
    put(data / "github" / (as_app ? "private-key.pem" : "token"), as_app ? new_key() : user_token);
    return fmt::format(
        "[github]\nrepositories = ['Acme/*']\napi-url = '{}/api/v3/'\nwrite-pause = 0.1\n{}", url(),
        as_app ? fmt::format("app-id = {}\n", app_id) : "");
  }

  [[nodiscard]] std::string url() const { return http_.url(); }

  struct Delivery {
    std::string event, body, guid = util::random_secret();
  };

  Answer deliver(const Delivery& delivery, const std::string& key = secret) const {
    std::array<unsigned char, 32> digest{};
    HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
         reinterpret_cast<const unsigned char*>(delivery.body.data()), delivery.body.size(),
         digest.data(), nullptr);
    return Api(hook).call(
        "POST", "/webhooks/github", delivery.body,
        {{"X-GitHub-Event", delivery.event},
         {"X-GitHub-Delivery", delivery.guid},
         {"X-Hub-Signature-256", fmt::format("sha256={:02x}", fmt::join(digest, ""))}});
  }

  // Each of these changes the pull request, and returns the delivery that tells of it.
  Delivery open(const std::string& head, const std::string& author = "author",
                const std::string& base = "main") {
    const auto repository = [&](const std::string& name) {
      return json{{"full_name", name},
                  {"default_branch", "main"},
                  {"clone_url", url() + "/" + name + ".git"}};
    };
    return edit("opened", {{"number", 7},
                           {"state", "open"},
                           {"merged", false},
                           {"title", title},
                           {"user", {{"login", author}}},
                           {"head", {{"sha", head}, {"repo", repository(author + "/framework")}}},
                           {"base", {{"ref", base}, {"repo", repository("acme/framework")}}}});
  }
  Delivery push(const std::string& head) {
    return edit("synchronize", {{"head", {{"sha", head}}}});
  }
  static Delivery enqueue(const std::string& base, const std::string& head) {
    return delivery_of("merge_group",
                       {{"action", "checks_requested"},
                        {"merge_group",
                         {{"base_sha", base},
                          {"head_sha", head},
                          {"head_ref", "refs/heads/gh-readonly-queue/main/pr-7-" + base}}}});
  }
  Delivery edit(const std::string& action, const json& changes) {
    const std::scoped_lock lock(mutex_);
    pull_.merge_patch(changes);
    pull_["updated_at"] = ++last_id_;
    framework.git({"update-ref", "refs/pull/7/head", pull_["head"]["sha"]});
    return delivery_of("pull_request",
                       {{"action", action}, {"number", 7}, {"pull_request", pull_}});
  }
  Delivery say(const std::string& login, const std::string& text) {
    const std::scoped_lock lock(mutex_);
    return comment_delivery(add_comment(login, text));
  }

  // The deliveries for upgate's own comments since the last call.
  std::vector<Delivery> echoes() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(echoes_, {});
  }

  void fail(const Fault& fault) {
    const std::scoped_lock lock(mutex_);
    faults_.push_back(fault);
  }
  [[nodiscard]] bool has_faults() {
    const std::scoped_lock lock(mutex_);
    return !faults_.empty();
  }
  void end_tokens() {
    const std::scoped_lock lock(mutex_);
    installation_token_ = util::random_secret();
  }
  void delete_own_comments() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(comments_, [&](const json& each) { return each["user"]["login"] == login(); });
  }

  // upgate's comments, oldest first.
  std::vector<std::string> comments() {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> bodies;
    for (const auto& each : comments_) {
      if (each["user"]["login"] == login()) bodies.push_back(each["body"]);
    }
    return bodies;
  }
  // The states of a context, oldest first.
  std::vector<std::string> states(const std::string& commit,
                                  const std::string& context = "upgate") {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> found;
    for (const auto& each : statuses_[commit]) {
      if (each["context"] == context) found.insert(found.begin(), each["state"]);
    }
    return found;
  }
  // The latest status; its state is "none" if there is none.
  json status(const std::string& commit, const std::string& context = "upgate") {
    const std::scoped_lock lock(mutex_);
    for (const auto& each : statuses_[commit]) {
      if (each["context"] == context) return each;
    }
    return {{"state", "none"}};
  }
  std::set<std::string> labels() {
    const std::scoped_lock lock(mutex_);
    return labels_;
  }

  GitRepository framework;
  // The least time between two writes. The usual one is the shortest that upgate.toml can set.
  std::chrono::milliseconds write_pause{100};
  std::string hook;                        // upgate's address
  std::string title = "Upgrade";           // of the pull request
  std::atomic<bool> holds_answer = false;  // of a fault
  std::atomic<bool> is_down = false;

 private:
  using Clock = std::chrono::system_clock;
  using Response = server::Response;

  static Response reply(int status, const json& body) { return {status, body.dump()}; }
  static Response refusal(int status, const std::string& message) {
    return reply(status, {{"message", message}});
  }
  static Response violation(int status, const std::string& message) {
    ADD_FAILURE() << "GitHub refuses: " << message;
    return refusal(status, message);
  }

  static std::size_t characters(const std::string& text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
  }

  [[nodiscard]] std::string login() const { return public_key_.empty() ? "robot" : "upgate[bot]"; }

  // In PKCS #1, as GitHub gives it.
  std::string new_key() {
    const std::shared_ptr<EVP_PKEY> key(EVP_RSA_gen(2048), EVP_PKEY_free);
    const auto text_of = [](const auto& write) {
      const std::shared_ptr<BIO> memory(BIO_new(BIO_s_mem()), BIO_free);
      write(memory.get());
      char* bytes = nullptr;
      const auto size = BIO_get_mem_data(memory.get(), &bytes);
      return std::string(bytes, size);
    };
    public_key_ = text_of([&](BIO* out) { PEM_write_bio_PUBKEY(out, key.get()); });
    return text_of([&](BIO* out) {
      PEM_write_bio_PrivateKey_traditional(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    });
  }

  [[nodiscard]] bool is_app(const std::string& token) const {
    std::error_code error;
    const auto read = jwt::decode(token, jwt::params::algorithms({"RS256"}), error,
                                  jwt::params::secret(public_key_), jwt::params::issuer(app_id));
    const auto now = Clock::to_time_t(Clock::now());
    return !error && read.payload().get_claim_value<std::time_t>("iat") <= now &&
           read.payload().get_claim_value<std::time_t>("exp") <= now + 600;
  }

  [[nodiscard]] std::string live_token() const {
    return public_key_.empty() ? user_token : installation_token_;
  }

  static Delivery delivery_of(const std::string& event, json payload) {
    payload["repository"] = {{"full_name", "Acme/Framework"}};
    return {event, payload.dump()};
  }

  static Delivery comment_delivery(const json& comment) {
    return delivery_of("issue_comment",
                       {{"action", "created"},
                        {"issue", {{"number", 7}, {"pull_request", json::object()}}},
                        {"comment", comment}});
  }

  // Everyone is a MEMBER, which says nothing of permissions.
  json add_comment(const std::string& user, const std::string& text) {
    return comments_.emplace_back(
        json{{"id", ++last_id_},
             {"body", text},
             {"author_association", "MEMBER"},
             {"user", {{"login", user}, {"type", user.ends_with("[bot]") ? "Bot" : "User"}}}});
  }

  // Short pages, at addresses that cannot be guessed.
  [[nodiscard]] Response page_of(const std::vector<json>& items, const server::Request& request,
                                 const std::string& path) const {
    constexpr std::size_t size = 5;
    const std::size_t from = request.number("after", 0, 0, 100'000);
    auto page = json::array();
    for (auto index = from; index < std::min(from + size, items.size()); ++index)
      page.push_back(items[index]);
    auto response = reply(200, page);
    if (from + size < items.size()) {
      response.headers["Link"] = fmt::format(R"(<{0}>; rel="first", <{0}?after={1}>; rel="next")",
                                             url() + "/api/v3/repositories/1" + path, from + size);
    }
    return response;
  }

  Response add_status(const std::string& commit, const json& body) {
    const auto description = body.value("description", "");
    if (!util::fits_any(body.value("state", ""), {"error", "failure", "pending", "success"}) ||
        characters(description) > 140 ||
        std::ranges::any_of(description, [](unsigned char byte) { return byte >= 0xF0U; }) ||
        !body.value("target_url", "http").starts_with("http") ||
        framework.git({"cat-file", "-t", commit}) != "commit" || statuses_[commit].size() >= 1000)
      return violation(422, "Validation Failed: " + body.dump());
    return reply(201, *statuses_[commit].insert(statuses_[commit].begin(), body));
  }

  Response write_comment(const std::string& id, const json& body) {
    const auto text = body.value("body", "");
    if (text.empty() || characters(text) > 65536) return violation(422, "Validation Failed: body");
    if (id.empty()) {
      echoes_.push_back(comment_delivery(add_comment(login(), text)));
      return reply(201, comments_.back());
    }
    for (auto& comment : comments_) {
      if (comment["id"].dump() != id) continue;
      if (comment["user"]["login"] != login()) return violation(403, "the comment is another's");
      comment["body"] = text;
      return reply(200, comment);
    }
    return refusal(404, "Not Found");
  }

  Response in_repository(const server::Request& request, const std::string& path) {
    std::smatch found;
    const auto asked = request.method + " " + path;
    const auto is = [&](const char* pattern) {
      return std::regex_match(asked, found, routes_.try_emplace(pattern, pattern).first->second);
    };
    const auto body = request.body.empty() ? json::object() : json::parse(request.body);
    if (is("GET /pulls/7")) return reply(200, pull_);
    if (is(R"(GET /compare/(\w+)\.\.\.(\w+))"))
      return reply(200, {{"merge_base_commit",
                          {{"sha", framework.git({"merge-base", found[1], found[2]})}}}});
    if (is("GET /collaborators/([^/]+)/permission")) {
      const std::map<std::string, json> roles{{"admin", {"admin", "admin"}},
                                              {"maintainer", {"write", "maintain"}},
                                              {"triager", {"read", "triage"}},
                                              {"author", {"read", "read"}},
                                              {"stranger", {"none", "none"}}};
      const auto role = roles.find(found[1]);
      return role == roles.end()
                 ? refusal(404, "Not Found")
                 : reply(200, {{"permission", role->second[0]}, {"role_name", role->second[1]}});
    }
    if (is(R"(POST /statuses/(\w{40}))")) return add_status(found[1], body);
    if (is(R"(GET /commits/(\w+)/statuses)")) return page_of(statuses_[found[1]], request, path);
    if (is("GET /issues/7/comments")) return page_of(comments_, request, path);
    if (is("POST /issues/7/comments()") || is(R"(PATCH /issues/comments/(\d+))"))
      return write_comment(found[1], body);
    if (is("DELETE /issues/7/labels/([^/ ]+)"))
      return labels_.erase(util::percent_decoded(found[1])) > 0
                 ? reply(200, json::array())
                 : refusal(404, "Label does not exist");
    if (!is("POST /issues/7/labels"))
      return violation(403, "Resource not accessible by integration: " + asked);
    if (!body.contains("labels") || !body["labels"].is_array() || body["labels"].empty())
      return violation(422, "Validation Failed: labels");
    for (const auto& label : body["labels"]) labels_.insert(label.get<std::string>());
    return reply(200, json::array());
  }

  Response rest(const server::Request& request, const std::string& path) {
    const auto token = util::replace_all(request.header("authorization"), "Bearer ", "");
    const auto asked = request.method + " " + path;
    const std::map<std::string, Response> for_app{
        {"GET /app", reply(200, {{"slug", "upgate"}})},
        {"GET /repos/acme/framework/installation", reply(200, {{"id", 99}})},
        {"POST /app/installations/99/access_tokens", reply(201, {{"token", installation_token_}})}};
    if (for_app.contains(asked))
      return is_app(token) ? for_app.at(asked)
                           : violation(401, "A JSON web token could not be decoded");
    if (token != live_token()) return refusal(401, "Bad credentials");
    if (asked == "GET /user" && public_key_.empty()) return reply(200, {{"login", login()}});
    if (asked == "GET /repos/acme/framework")
      return reply(200, {{"clone_url", url() + "/acme/framework.git"}});
    for (const std::string prefix : {"/repos/acme/framework", "/repositories/1"}) {
      if (path.starts_with(prefix)) return in_repository(request, path.substr(prefix.size()));
    }
    return violation(404, "Not Found: " + asked);
  }

  void check_client_rules(const server::Request& request) {
    EXPECT_NE(request.header("user-agent"), "");
    EXPECT_EQ(request.header("accept"), "application/vnd.github+json");
    EXPECT_EQ(request.header("x-github-api-version"), "2022-11-28");
    EXPECT_TRUE(Clock::now() >= limited_until_) << "asked within a rate limit: " << request.path;
    if (request.method == "GET" || request.path.ends_with("/access_tokens")) return;
    // upgate counts whole milliseconds.
    EXPECT_TRUE(Clock::now() - last_write_ >= write_pause - std::chrono::milliseconds(1))
        << "written too soon: " << request.path;
    last_write_ = Clock::now();
  }

  Response failure_for(const Fault& fault) {
    if (fault.limit.count() == 0) return {fault.status, "<html>Bad Gateway</html>", "text/html"};
    const auto now = std::chrono::floor<std::chrono::seconds>(Clock::now());
    auto response = refusal(fault.status, "API rate limit exceeded");
    limited_until_ = fault.status == 429 ? Clock::now() + fault.limit : now + fault.limit;
    if (fault.status == 429) {
      response.headers["Retry-After"] = std::to_string(fault.limit.count());
    } else {
      response.headers = {{"X-RateLimit-Remaining", "0"},
                          {"X-RateLimit-Reset", std::to_string(Clock::to_time_t(limited_until_))}};
    }
    return response;
  }

  Response git_over_http(const server::Request& request) {
    const auto pair = "x-access-token:" + live_token();
    if (request.header("authorization") != "Basic " + jwt::base64_encode(pair.data(), pair.size()))
      return refusal(401, "Bad credentials");
    const auto service = request.parameter("service");
    const auto output =
        system::run_exactly(
            {{"/bin/sh", "-c", R"(exec git -c uploadpack.allowFilter=true http-backend <"$0")",
              put(root_ / "request", request.body)},
             {{"GIT_PROJECT_ROOT", root_},
              {"GIT_HTTP_EXPORT_ALL", "1"},
              {"PATH_INFO", request.path},
              {"REQUEST_METHOD", request.method},
              {"QUERY_STRING", service.empty() ? "" : "service=" + service},
              {"CONTENT_TYPE", request.header("content-type")},
              {"GIT_PROTOCOL", request.header("git-protocol")},
              {"HTTP_CONTENT_ENCODING", request.header("content-encoding")}}})
            .out;
    if (output.starts_with("Status:")) return refusal(404, "Not Found");
    return {200, output.substr(output.find("\r\n\r\n") + 4),
            service.empty() ? "application/x-git-upload-pack-result"
                            : "application/x-git-upload-pack-advertisement"};
  }

  Response answer(const server::Request& request) {
    constexpr std::string_view base = "/api/v3";
    if (is_down) return {502};
    std::unique_lock lock(mutex_);
    const auto serve = [&] {
      try {
        return request.path.starts_with(base) ? rest(request, request.path.substr(base.size()))
                                              : git_over_http(request);
      } catch (const std::exception& error) {
        return violation(422, error.what());
      }
    };
    if (request.path.starts_with(base)) check_client_rules(request);
    const auto due = std::ranges::find_if(faults_, [&](const Fault& fault) {
      const auto parts = util::words(fault.what);
      return request.method == parts[0] && util::contains(request.path, parts[1]);
    });
    if (due == faults_.end()) return serve();
    if (due->takes_effect) serve();
    auto response = failure_for(*due);
    faults_.erase(due);
    lock.unlock();
    eventually([&] { return !holds_answer; });
    return response;
  }

  fs::path root_;
  std::mutex mutex_;
  std::string public_key_, installation_token_ = util::random_secret();
  std::map<std::string, std::regex> routes_;  // compiled once, since that is slow
  json pull_;
  std::vector<json> comments_;
  std::map<std::string, std::vector<json>> statuses_;  // by commit, newest first
  std::set<std::string> labels_;
  std::vector<Delivery> echoes_;
  std::vector<Fault> faults_;
  std::int64_t last_id_ = 5'000'000'000;
  Clock::time_point last_write_, limited_until_;
  server::HttpServer http_{"127.0.0.1:0"};
};

// Waits until the bot has nothing to handle or send, and has been told of its own comments.
inline void settle(Api& api, GitHubStandIn& github) {
  for (bool is_busy = true; is_busy;) {
    ASSERT_TRUE(eventually([&] {
      const auto metrics = api.call("GET", "/metrics").text;
      return util::contains(metrics, "upgate_github_waiting{box=\"deliveries\"} 0\n") &&
             util::contains(metrics, "upgate_github_waiting{box=\"outbox\"} 0\n");
    }));
    const auto echoes = github.echoes();
    for (const auto& echo : echoes) EXPECT_EQ(github.deliver(echo).body["status"], "ignored");
    is_busy = !echoes.empty();
  }
}

}  // namespace upgate::test
