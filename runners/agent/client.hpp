#pragma once
#include <chrono>
#include <functional>

#include "system/http.hpp"

// The HTTP client of runners and of `submit`.
namespace upgate::runners {

struct ServerAddress {
  std::string url, ca_file;
  bool allows_http = false;  // allow plain HTTP to hosts other than loopback
};

// The server understood, and said no. Asking again will not help.
struct Rejection : system::StatusError {
  using StatusError::StatusError;
};

// Calls upgate's API with $UPGATE_TOKEN. For one thread at a time.
class Client {
 public:
  // Throws InputError for a URL that would send the token in the clear.
  explicit Client(const ServerAddress& address);

  // The request's URL is a path below /api/v1. Returns the body. Throws system::NoAnswer for a
  // failure that may be transient, including a 5xx, 408 or 429, and Rejection for any other.
  std::string call(system::HttpRequest request);
  // Repeats the call until the server answers. `on_failure` is called for the first failure only,
  // and may throw. Once `patience` has passed, the latest failure is thrown.
  std::string call_with_retries(const system::HttpRequest& request,
                                const std::function<void(const std::string&)>& on_failure,
                                std::chrono::seconds patience = std::chrono::years(1));

  [[nodiscard]] const std::string& api() const { return api_; }

 private:
  std::string api_;
  system::HttpClient http_;
};

}  // namespace upgate::runners
