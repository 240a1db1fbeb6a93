#include "system/http.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <fmt/core.h>

#include <array>

#include "system/interrupt.hpp"
#include "util/text.hpp"

namespace upgate::system {
namespace {

constexpr std::size_t largest_reply = 1U << 30U;
using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::size_t collect(char* bytes, std::size_t /*one*/, std::size_t count, void* text) {
  auto& body = *static_cast<std::string*>(text);
  if (body.size() > largest_reply) return 0;
  body.append(bytes, count);
  return count;
}

int is_interrupted(void* /*data*/, curl_off_t /*to_get*/, curl_off_t /*got*/,
                   curl_off_t /*to_send*/, curl_off_t /*sent*/) {
  try {
    throw_if_interrupted();
    return 0;
  } catch (const Interrupted&) {
    return 1;
  }
}

}  // namespace

HttpClient::HttpClient(std::string authorities)
    : authorities_(std::move(authorities)), curl_(curl_easy_init(), curl_easy_cleanup) {}

HttpReply HttpClient::send(const HttpRequest& request) {
  auto* curl = curl_.get();
  curl_easy_reset(curl);
  const auto set = [curl](CURLoption option, auto value) { curl_easy_setopt(curl, option, value); };
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
  for (const auto& [name, value] : request.headers) {
    if (value.find_first_of("\r\n") != std::string::npos)
      throw util::Error("the header {} cannot hold a line break.", name);
    headers.reset(curl_slist_append(headers.release(), fmt::format("{}: {}", name, value).c_str()));
  }
  HttpReply reply;
  std::array<char, CURL_ERROR_SIZE> errors{};
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  if (request.method != "GET") {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    set(CURLOPT_POSTFIELDS, request.body.empty() ? "" : request.body.data());
  }
  if (!authorities_.empty()) set(CURLOPT_CAINFO, authorities_.c_str());
  if (is_loopback(host_of(request.url))) set(CURLOPT_NOPROXY, "*");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, long{std::min(request.idle_timeout, 20)});
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, long{request.idle_timeout});
  set(CURLOPT_WRITEFUNCTION, collect);
  set(CURLOPT_WRITEDATA, &reply.body);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, is_interrupted);
  set(CURLOPT_ERRORBUFFER, errors.data());

  const auto result = curl_easy_perform(curl);
  set(CURLOPT_ERRORBUFFER, nullptr);
  if (result != CURLE_OK) {
    throw_if_interrupted();
    const auto cause = fmt::format("cannot reach {}: {}", host_of(request.url),
                                   errors[0] == 0 ? curl_easy_strerror(result) : errors.data());
    if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE)
      throw std::runtime_error(cause + ". Name the certificate's authority with --ca-file.");
    throw NoAnswer(cause);
  }
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  reply.status = static_cast<int>(status);
  for (curl_header* header = nullptr;
       (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;)
    reply.headers[util::lower(header->name)] = header->value;
  return reply;
}

std::string host_of(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  char* host = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_get(parsed.get(), CURLUPART_HOST, &host, 0) != CURLUE_OK)
    return {};
  return CurlText(host, curl_free).get();
}

bool is_loopback(const std::string& host) {
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 &&
          ntohl(address.s_addr) >> 24U == IN_LOOPBACKNET);
}

}  // namespace upgate::system
