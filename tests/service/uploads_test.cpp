// Uploads through the form, and deleting them. Reading one needs the real binary.
#include <regex>

#include "tests/service/running.hpp"

namespace upgate::test {
namespace {

class Uploads : public Running {
 protected:
  static constexpr auto own_cases = "--eltwise 7717\n";

  system::HttpReply page(const std::string& path, const char* method = "GET",
                         const std::string& body = {}, Headers headers = {}) const {
    headers.emplace("Accept", "text/html");
    return system::HttpClient().send({method, api.url + path, headers, body});
  }

  static std::string found_in(const system::HttpReply& reply, const char* pattern) {
    std::smatch found;
    std::regex_search(reply.body, found, std::regex(pattern));
    return found.str(1);
  }
  static std::string upload_in(const system::HttpReply& reply) {
    return found_in(reply, R"((mine-\w+\.json))");
  }
  std::string form_token() const {
    return found_in(page("/new"), R"re(name="csrf" value="(\w+)")re");
  }

  // As a browser sends it.
  system::HttpReply send_form(std::map<std::string, std::string> fields,
                              const std::string& file = {}) const {
    fields.insert({{"csrf", form_token()}, {"baseline", "v3.6"}, {"candidate", "v3.7"}});
    std::string body;
    const auto add = [&](const std::string& head, const std::string& value) {
      body += "--cut\r\nContent-Disposition: form-data; " + head + "\r\n\r\n" + value + "\r\n";
    };
    if (!file.empty())
      add("name=\"file\"; filename=\"mine.txt\"\r\nContent-Type: text/plain", file);
    for (const auto& [name, value] : fields) add("name=\"" + name + "\"", value);
    return page("/new", "POST", body + "--cut--\r\n",
                {{"Content-Type", "multipart/form-data; boundary=cut"}});
  }
};

TEST_F(Uploads, ThePrivateBoxOutlastsAMistakeAndHoldsForTheFileOfAnEarlierTry) {
  serve();
  constexpr auto ticked = R"(name="private" value="true" checked)";
  EXPECT_THAT(send_form({{"private", "true"}}, "no workload").body, HasSubstr(ticked));
  EXPECT_THAT(send_form({{"private", "true"}, {"threads", "two"}}, own_cases).body,
              HasSubstr(ticked));

  // The file may be chosen again, or not.
  for (const std::string file : {"", own_cases}) {
    const auto refused = send_form({{"threads", "two"}}, own_cases);
    EXPECT_THAT(refused.body, Not(HasSubstr(ticked)));
    const auto id = upload_in(refused);
    EXPECT_EQ(api.call("GET", "workloads/" + id).status, 200);
    auto started = send_form({{"private", "true"}, {"workloads", id}}, file);
    const auto names = api.get(started.headers["location"].substr(2))["submission"]["workloads"];
    ASSERT_EQ(names.size(), 1U);
    EXPECT_EQ(api.call("GET", "workloads/" + names[0].get<std::string>()).status, 403);
    EXPECT_EQ(api.call("GET", "workloads/" + id).status, 404);
  }
}

TEST_F(Uploads, CanBeDeletedOnceNoOpenComparisonNeedsThem) {
  serve();
  EXPECT_EQ(send_form({}, own_cases).status, 303);
  const auto id = upload_in(page("/uploads"));
  EXPECT_EQ(api.call("DELETE", "workloads/" + id).status, 409);
  api.call("POST", "comparisons/1/cancel");
  EXPECT_EQ(page("/uploads/" + id + "/delete", "POST", "csrf=" + form_token()).status, 303);
  EXPECT_EQ(upload_in(page("/uploads")), "");
  EXPECT_THAT(api.call("POST", "comparisons/1/rerun").text, HasSubstr("there is no workload"));

  const auto path = "workloads/" + api.call("POST", "workloads", own_cases).body.value("id", "");
  api.token = token("read");
  EXPECT_EQ(api.call("DELETE", path).status, 403);
  api.token = token("submit");
  EXPECT_EQ(api.call("DELETE", path).status, 204);
  EXPECT_EQ(api.call("DELETE", path).status, 404);
}

}  // namespace
}  // namespace upgate::test
