#pragma once
#include <map>
#include <memory>
#include <string>

#include "util/error.hpp"

// An HTTP client, and helpers for URLs.
namespace upgate::system {

// No answer came. The request may still have arrived.
struct NoAnswer : util::Error {
  using Error::Error;
};

// A request is refused, with this HTTP status. The message may be a format and its values.
struct StatusError : util::Error {
  StatusError(int code, const std::string& message) : Error(message), status(code) {}
  template <class First, class... Rest>
  StatusError(int code, fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest)
      : Error(format, std::forward<First>(first), std::forward<Rest>(rest)...), status(code) {}
  int status;
};

struct HttpRequest {
  std::string method, url;
  std::map<std::string, std::string> headers;
  std::string_view body;
  int idle_timeout = 75;  // seconds without any data
};

struct HttpReply {
  int status = 0;
  std::string body;
  std::map<std::string, std::string> headers;  // by their names in lower case
};

// Keeps its connection, checks certificates and follows no redirect. For one thread at a time.
class HttpClient {
 public:
  // `authorities` is a file of certificate authorities. If empty, the system's are trusted.
  explicit HttpClient(std::string authorities = {});

  // Throws NoAnswer, and std::runtime_error where trying again cannot help.
  [[nodiscard]] HttpReply send(const HttpRequest& request);

 private:
  std::string authorities_;
  std::shared_ptr<void> curl_;
};

// Empty if the text is not a URL.
[[nodiscard]] std::string host_of(const std::string& url);
[[nodiscard]] bool is_loopback(const std::string& host);

}  // namespace upgate::system
