#pragma once
#include <chrono>
#include <functional>

#include "system/http.hpp"

namespace upgate::runners {

struct ServerAddress {
  std::string url, ca_file;
  bool allows_http = false;  // beyond loopback
};

// The server understood, and said no. Asking again will not help.
struct Refusal : std::runtime_error {
  Refusal(int code, const std::string& detail) : std::runtime_error(detail), status(code) {}
  int status;
};

// Calls upgate's API with $UPGATE_TOKEN. For one thread at a time.
class Client {
 public:
  // Throws InputError for a URL that would send the token in the clear.
  explicit Client(const ServerAddress& address);

  // The request's URL is a path below /api/v1. Returns the body. Throws Refusal, and
  // system::NoAnswer for what may pass: also a 5xx, a 408 and a 429.
  std::string call(system::HttpRequest request);
  // Calls until there is an answer. `on_failure` hears of the first failure, and may throw; past
  // `patience` the last one is thrown.
  std::string insist(const system::HttpRequest& request,
                     const std::function<void(const std::string&)>& on_failure,
                     std::chrono::seconds patience = std::chrono::years(1));

  [[nodiscard]] const std::string& api() const { return api_; }

 private:
  std::string api_;
  system::HttpClient http_;
};

}  // namespace upgate::runners
