#include "runners/agent/client.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "system/environment.hpp"
#include "system/interrupt.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {

std::string api_of(const ServerAddress& address) {
  auto url = util::trim(address.url);
  const auto host = system::host_of(url);
  const bool is_plain = util::lower(url).starts_with("http://");
  if (host.empty() || !(is_plain || util::lower(url).starts_with("https://")))
    throw util::InputError(
        "cannot use '{}' as the server. Write its URL, such as http://127.0.0.1:8750.", url);
  if (is_plain && !system::is_loopback(host) && !address.allows_http)
    throw util::InputError(
        "http:// would send the token to {} in the clear. Use https:// with a proxy in front of "
        "the server, or --allow-http on a network that you trust.",
        host);
  while (url.ends_with('/')) url.pop_back();
  return url.ends_with("/api/v1") ? url : url + "/api/v1";
}

// upgate's errors are problem+json, but a proxy's errors are not.
std::string detail_of(const system::HttpReply& reply) {
  auto problem = nlohmann::json::parse(reply.body, nullptr, false);
  if (problem.is_object() && problem["detail"].is_string()) return problem["detail"];
  return fmt::format("HTTP {}, and not from upgate. Check --server, and any proxy before it.",
                     reply.status);
}

}  // namespace

Client::Client(const ServerAddress& address) : api_(api_of(address)), http_(address.ca_file) {}

std::string Client::call(system::HttpRequest request) {
  request.url = api_ + request.url;
  request.headers.emplace("Content-Type", "application/json");
  if (const auto token = system::variable("UPGATE_TOKEN"))
    request.headers["Authorization"] = "Bearer " + util::trim(*token);
  auto reply = http_.send(request);
  if (reply.status < 300) return std::move(reply.body);
  if (reply.status >= 500 || reply.status == 408 || reply.status == 429)
    throw system::NoAnswer("the server cannot answer now: " + detail_of(reply));
  throw Rejection(reply.status, "the server refuses: " + detail_of(reply));
}

std::string Client::call_with_retries(const system::HttpRequest& request,
                                      const std::function<void(const std::string&)>& on_failure,
                                      std::chrono::seconds patience) {
  const auto start = system::Clock::now();
  constexpr system::Clock::duration first_pause = 100ms, longest_pause = 5s;
  for (auto pause = first_pause;; pause = std::min(pause * 3 / 2, longest_pause)) {
    try {
      return call(request);
    } catch (const system::NoAnswer& failure) {
      if (system::Clock::now() - start >= patience) throw;
      if (pause == first_pause) on_failure(failure.what());
    }
    system::sleep_for(pause);
  }
}

}  // namespace upgate::runners
