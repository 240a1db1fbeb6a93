#pragma once
#include <algorithm>
#include <climits>
#include <locale>
#include <nlohmann/json.hpp>
#include <regex>

#include "system/http.hpp"
#include "tests/support/common.hpp"
#include "util/text.hpp"

namespace upgate::test {

using nlohmann::json;
using Headers = std::map<std::string, std::string>;

// libstdc++ fills this cache without a lock when it compiles a regex, as our threads do together.
inline const bool is_narrowing_cached = [] {
  const auto& characters = std::use_facet<std::ctype<char>>(std::locale());
  for (int code = CHAR_MIN; code <= CHAR_MAX; ++code) characters.narrow(static_cast<char>(code), 0);
  return true;
}();

struct Answer {
  int status = 0;
  std::string text;
  json body;  // null if the text is no JSON
};

// A client of the API. It checks every answer against the server's own OpenAPI document.
class Api {
 public:
  explicit Api(std::string url = {}) : url(std::move(url)) {}

  // A path without a leading slash is below /api/v1/. Throws system::NoAnswer.
  Answer call(const std::string& method, std::string path, const std::string& body = {},
              Headers headers = {}) {
    if (!path.starts_with('/')) path = "/api/v1/" + path;
    if (!token.empty()) headers.emplace("Authorization", "Bearer " + token);
    if (document_.is_null())
      document_ = json::parse(http_.send({"GET", url + "/api/v1/openapi.json"}).body);
    const auto reply = http_.send({method, url + path, headers, body});
    Answer answer{reply.status, reply.body};
    if (json::accept(reply.body)) answer.body = json::parse(reply.body);
    check(method, path.substr(0, path.find('?')), answer);
    return answer;
  }

  json get(const std::string& path) {
    const auto answer = call("GET", path);
    EXPECT_EQ(answer.status, 200) << path << answer.text;
    return answer.body;
  }

  // The versions are debian:bookworm and debian:trixie, unless the fields say otherwise.
  Answer try_submit(json fields = json::object(), const Headers& headers = {}) {
    fields.emplace("baseline", "debian:bookworm");
    fields.emplace("candidate", "debian:trixie");
    return call("POST", "comparisons", fields.dump(), headers);
  }

  // Returns the comparison's path.
  std::string submit(const json& fields = json::object(), const Headers& headers = {}) {
    const auto answer = try_submit(fields, headers);
    EXPECT_EQ(answer.status, 202) << answer.text;
    return "comparisons/" + answer.body.value("id", "");
  }

  // The ten minutes only keep a broken test from hanging.
  json outcome(const std::string& comparison) {
    for (int left = 10; left > 0 && get(comparison + "/status?wait=60")["verdict"].is_null();)
      --left;
    return get(comparison);
  }

  std::string url, token;

 private:
  [[nodiscard]] json resolved(json schema) const {
    if (schema.contains("$ref"))
      return resolved(
          document_.at(json::json_pointer(schema["$ref"].get<std::string>().substr(1))));
    for (const auto& part : schema.value("allOf", json::array())) {
      const auto whole = resolved(part);
      schema["properties"].update(whole.at("properties"));
      for (const auto& name : whole.at("required")) schema["required"].push_back(name);
    }
    return schema;
  }

  // Stricter than JSON Schema: a field that the document does not name is a fault.
  void check_schema(const json& value, const json& named, const std::string& place) const {
    const auto schema = resolved(named);
    const auto allows = [&](const char* key, const json& wanted) {
      const auto allowed = schema.value(key, wanted);
      return std::find(allowed.begin(), allowed.end(), wanted) != allowed.end();
    };
    EXPECT_TRUE(allows("type", value.type_name()) ||
                (value.is_number_integer() && allows("type", "integer")))
        << place;
    EXPECT_TRUE(!schema.contains("enum") || allows("enum", value)) << place;
    if (value.is_array()) {
      for (const auto& item : value) check_schema(item, schema.at("items"), place + "[]");
    }
    if (!value.is_object()) return;
    for (const auto& name : schema.value("required", json::array()))
      EXPECT_TRUE(value.contains(name)) << place << " lacks " << name;
    const auto properties = schema.value("properties", json::object());
    for (const auto& [name, field] : value.items()) {
      if (properties.contains(name))
        check_schema(field, properties[name], (place + ".").append(name));
      EXPECT_TRUE(properties.contains(name) || schema.value("additionalProperties", false))
          << place << "." << name << " is not documented";
    }
  }

  void check(std::string method, const std::string& path, const Answer& answer) const {
    if (answer.status >= 400)
      return check_schema(answer.body, {{"$ref", "#/components/schemas/Problem"}}, path);
    for (auto& letter : method) letter = static_cast<char>(std::tolower(letter));
    const auto fits = [](const std::string& part, const std::string& wanted) {
      return wanted.starts_with('{') ? !part.empty() : part == wanted;
    };
    for (const auto& [pattern, operations] : document_.at("paths").items()) {
      if (!std::ranges::equal(util::split(path, '/'), util::split(pattern, '/'), fits)) continue;
      const auto& response =
          operations.at(method).at("responses").at(std::to_string(answer.status));
      if (answer.body.is_object())
        check_schema(answer.body, response.at("content").at("application/json").at("schema"), path);
      return;
    }
    ADD_FAILURE() << path << " is not documented";
  }

  system::HttpClient http_;
  json document_;
};

}  // namespace upgate::test
