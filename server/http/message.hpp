#pragma once
#include <chrono>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "system/http.hpp"

// Requests and responses as plain values, so that only listener.cpp needs Beast.
namespace upgate::server {

using Json = nlohmann::ordered_json;

struct Request {
  std::string method, path;
  std::map<std::string, std::string> query;    // decoded
  std::map<std::string, std::string> headers;  // by their names in lower case
  std::string body;
  bool is_last_poll = false;  // see Response::max_wait

  // Each is empty if it was not sent.
  [[nodiscard]] std::string header(const std::string& name) const;
  [[nodiscard]] std::string parameter(const std::string& name) const;
  // True for a browser's request for a page.
  [[nodiscard]] bool asks_for_html() const;
  // These two throw HttpError.
  [[nodiscard]] std::int64_t number(const std::string& name, std::int64_t usual, std::int64_t low,
                                    std::int64_t high) const;
  [[nodiscard]] bool flag(const std::string& name) const;
};

// A form that a page sent. The values of a repeated field are joined with commas.
struct Form {
  std::map<std::string, std::string> fields;
  std::string file_name, file;  // the one uploaded file; the name is empty if there is none

  // The field, trimmed; empty if it was not sent.
  [[nodiscard]] std::string text(const std::string& name) const;
};

// A multipart body is parsed only with `takes_files`. Throws HttpError.
[[nodiscard]] Form read_form(const Request& request, bool takes_files);

struct Response {
  int status = 200;
  std::string body;
  std::string type = "application/json";
  std::map<std::string, std::string> headers;
  // If not zero, the handler is polled again for up to this long, until it gives a response without
  // a wait. Only that response is sent, or else the response to the last poll.
  std::chrono::seconds max_wait{};
};

// A refusal. The message says what to do.
struct HttpError : system::StatusError {
  using StatusError::StatusError;
  [[nodiscard]] HttpError about(std::string name) && {
    field = std::move(name);
    return std::move(*this);
  }
  std::string field;
};

// Decodes a query such as "a=1&b=x+y". The values of a repeated name are joined with commas.
[[nodiscard]] std::map<std::string, std::string> parameters_in(const std::string& query);

[[nodiscard]] Response json_response(const Json& value, int status = 200);
// An error in the form of RFC 9457.
[[nodiscard]] Response problem_response(const HttpError& problem);

}  // namespace upgate::server
