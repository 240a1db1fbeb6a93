#include "server/http/message.hpp"

#include <cgicc/Cgicc.h>

#include <nlohmann/json.hpp>

#include "util/text.hpp"
#include "util/url.hpp"

namespace upgate::server {
namespace {

class PostedBody : public cgicc::CgiInput {
 public:
  explicit PostedBody(const Request& request) : request_(request) {}

  std::size_t read(char* data, std::size_t length) override {
    return request_.body.copy(data, length);
  }

  std::string getenv(const char* variable) override {
    const std::string_view name = variable;
    if (name == "REQUEST_METHOD") return "POST";
    if (name == "CONTENT_LENGTH") return std::to_string(request_.body.size());
    return name == "CONTENT_TYPE" ? request_.header("content-type") : "";
  }

 private:
  const Request& request_;
};

}  // namespace

std::string Request::header(const std::string& name) const { return util::value_or(headers, name); }

std::string Request::parameter(const std::string& name) const {
  return util::value_or(query, name);
}

bool Request::asks_for_html() const { return util::contains(header("accept"), "text/html"); }

std::int64_t Request::number(const std::string& name, std::int64_t usual, std::int64_t low,
                             std::int64_t high) const {
  if (!query.contains(name)) return usual;
  const auto value = util::parse_number<std::int64_t>(parameter(name));
  if (!value || *value < low || *value > high)
    throw HttpError(400, "'{}': expected a whole number from {} to {}.", name, low, high)
        .about(name);
  return *value;
}

bool Request::flag(const std::string& name) const {
  const auto value = query.contains(name) ? util::lower(parameter(name)) : "false";
  if (value == "true" || value == "1" || value.empty()) return true;
  if (value == "false" || value == "0") return false;
  throw HttpError(400, "'{}': expected true or false.", name).about(name);
}

std::map<std::string, std::string> parameters_in(const std::string& query) {
  std::map<std::string, std::string> parameters;
  for (const auto& pair : util::split(util::replace_all(query, "+", " "), '&')) {
    if (pair.empty()) continue;
    const auto equals = std::min(pair.find('='), pair.size());
    auto& value = parameters[util::percent_decoded(pair.substr(0, equals))];
    value += (value.empty() ? "" : ",") +
             util::percent_decoded(pair.substr(std::min(equals + 1, pair.size())));
  }
  return parameters;
}

std::string Form::text(const std::string& name) const {
  return util::trim(util::value_or(fields, name));
}

Form read_form(const Request& request, bool takes_files) {
  if (!takes_files || !request.header("content-type").starts_with("multipart/form-data"))
    return {parameters_in(request.body)};
  try {
    PostedBody body(request);
    const cgicc::Cgicc parts(&body);
    Form form;
    for (const auto& entry : parts.getElements()) {
      auto& value = form.fields[entry.getName()];
      value += (value.empty() ? "" : ",") + entry.getValue();
    }
    for (const auto& file : parts.getFiles()) {
      form.file_name = file.getFilename();
      form.file = file.getData();
    }
    return form;
  } catch (const std::exception&) {
    throw HttpError(400, "the form arrived damaged. Go back, and send it again.");
  }
}

Response json_response(const Json& value, int status) {
  return {status, value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'};
}

Response problem_response(const HttpError& problem) {
  static const std::map<int, const char*> titles{{400, "Bad Request"},
                                                 {401, "Unauthorized"},
                                                 {403, "Forbidden"},
                                                 {404, "Not Found"},
                                                 {405, "Method Not Allowed"},
                                                 {408, "Request Timeout"},
                                                 {409, "Conflict"},
                                                 {413, "Content Too Large"},
                                                 {422, "Unprocessable Content"},
                                                 {429, "Too Many Requests"},
                                                 {431, "Request Header Fields Too Large"},
                                                 {500, "Internal Server Error"},
                                                 {503, "Service Unavailable"}};
  Json json{{"type", "about:blank"},
            {"title", titles.at(problem.status)},
            {"status", problem.status},
            {"detail", problem.what()}};
  if (!problem.field.empty()) json["field"] = problem.field;
  auto response = json_response(json, problem.status);
  response.type = "application/problem+json";
  if (problem.status == 401) response.headers["WWW-Authenticate"] = "Bearer";
  if (problem.status == 429 || problem.status == 503) response.headers["Retry-After"] = "10";
  return response;
}

}  // namespace upgate::server
