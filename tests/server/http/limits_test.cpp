#include <arpa/inet.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <deque>

#include "system/descriptor.hpp"
#include "tests/server/served.hpp"

namespace upgate::test {
namespace {

// A connection to the test's own server, for what no client library would send.
class Raw {
 public:
  Raw(const std::string& url, const std::string& bytes)
      : socket_(socket(AF_INET, SOCK_STREAM, 0), "open a socket") {
    const sockaddr_in address{
        .sin_family = AF_INET,
        .sin_port = htons(static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)))),
        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(
        connect(socket_.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  // All that comes, until the server closes.
  std::string answer() {
    std::string text;
    std::array<char, 4096> chunk{};
    for (ssize_t size = 0; (size = ::read(socket_.number(), chunk.data(), chunk.size())) > 0;)
      text.append(chunk.data(), size);
    return text;
  }

  bool has_answer() {
    char byte = 0;
    return recv(socket_.number(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) > 0;
  }

 private:
  system::Descriptor socket_;
};

const std::string posting = "POST /api/v1/comparisons HTTP/1.1\r\nHost: localhost\r\n";

TEST_F(Served, ABadSubmissionNamesItsField) {
  const std::vector<std::pair<json, std::string>> mistakes{
      {{{"baseline", nullptr}}, "baseline"},
      {{{"candidate", 3}}, "candidate"},
      {{{"candidat", "v3"}}, "candidat"},
      {{{"targets", "native"}}, "targets"},
      {{{"targets", {"native", "mips"}}}, "targets[1]"},
      {{{"workloads", {"bert:f64"}}}, "workloads[0]"},
      {{{"cases", {"--matmul 1x2:3"}}}, "cases[0]"},
      {{{"cases", std::vector<std::string>(2001, "--eltwise 8")}}, "cases"},
      {{{"isa", std::string(5000, 'a')}}, "isa"},
      {{{"threads", 1.5}}, "threads"},
      {{{"budget", 86000}}, "budget"},
      {{{"timing", "no"}}, "timing"}};
  for (const auto& [fields, name] : mistakes) {
    const auto answer = api.try_submit(fields);
    EXPECT_EQ(answer.status, 400) << name;
    EXPECT_EQ(answer.body.value("field", ""), name);
  }
  EXPECT_EQ(api.get("comparisons")["comparisons"], json::array());
}

TEST_F(Served, ABodyThatIsNoFlatObjectNamesTheLimit) {
  const auto detail = [&](const std::string& body) {
    const auto answer = api.call("POST", "comparisons", body);
    return std::to_string(answer.status) + answer.body.value("detail", "");
  };
  std::string many = "[{}";
  for (int count = 0; count < 300'000; ++count) many += ",{}";
  EXPECT_THAT(detail(std::string(500'000, '[')), StartsWith("400the body is nested over 4"));
  EXPECT_THAT(detail(many + "]"), StartsWith("400the body has over 10000 values"));
  EXPECT_THAT(detail("baseline=v3"), StartsWith("400the body is not JSON"));
  EXPECT_THAT(detail("{\"baseline\": \"\xff\"}"), StartsWith("400the body is not JSON in UTF-8"));
  EXPECT_THAT(detail(std::string(2'000'000, ' ')), AllOf(StartsWith("413"), HasSubstr("1048576")));
  EXPECT_EQ(detail("\xef\xbb\xbf{\"baseline\": \" v3.7 \",\r\n\"candidate\": \"v3.8\"}\r\n"),
            "202");
}

TEST_F(Served, WhatIsNoRequestOrTooLargeIsRefusedUnread) {
  const auto answer_to = [&](const std::string& bytes) { return Raw(api.url, bytes).answer(); };
  EXPECT_THAT(answer_to("hello\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.1 400"), HasSubstr("application/problem+json")));
  EXPECT_THAT(answer_to(posting + "X: " + std::string(20'000, 'x') + "\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.1 431"), HasSubstr("16384")));
  EXPECT_THAT(answer_to(posting + "Content-Length: 99999999999\r\n\r\n"),
              StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(answer_to(posting + "Transfer-Encoding: chunked\r\n\r\nfffffff\r\n"),
              StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(answer_to("DELETE /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.1 405"), HasSubstr("Allow: GET")));
  EXPECT_THAT(answer_to("HEAD /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.1 200"), testing::EndsWith("\r\n\r\n")));
}

TEST_F(Served, SlowClientsGetA408AndHoldUpNobodyEvenPastTheLimitOfConnections) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  if (files.rlim_max < 2500) GTEST_SKIP() << "it needs 2500 open files";
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  std::deque<Raw> slow;
  for (int count = 0; count < 1000; ++count) slow.emplace_back(api.url, posting);
  auto& in_body = slow.emplace_back(api.url, posting + "Content-Length: 50\r\n\r\n{");
  Api(api.url).get("/healthz");
  EXPECT_FALSE(in_body.has_answer());
  EXPECT_THAT(in_body.answer(), AllOf(StartsWith("HTTP/1.1 408"), HasSubstr("5 s")));
  EXPECT_THAT(slow[999].answer(), StartsWith("HTTP/1.1 408"));
}

TEST_F(Served, ADiskThatTakesNothingIsNamedAndLosesNothing) {
  const auto kept = api.submit();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit nothing{.rlim_cur = 0, .rlim_max = usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &nothing);
  const auto refused = api.try_submit();
  setrlimit(RLIMIT_FSIZE, &usual);
  (void)std::signal(SIGXFSZ, handler);
  EXPECT_EQ(refused.status, 503);
  EXPECT_THAT(refused.text, HasSubstr("is full"));
  EXPECT_EQ(api.get(kept)["state"], "queued");
  EXPECT_EQ(api.submit(), "comparisons/2");
}

TEST_F(Served, AFullQueueSaysSo) {
  const json wide{{"targets", {"native", "x86-64", "aarch64", "aarch64:max", "aarch64:a64fx"}}};
  for (int count = 0; count < 200; ++count) api.submit(wide);
  EXPECT_THAT(api.try_submit().text, AllOf(HasSubstr("429"), HasSubstr("1000 jobs")));
  api.call("POST", "comparisons/1/cancel");
  EXPECT_EQ(api.submit(), "comparisons/201");
}

}  // namespace
}  // namespace upgate::test
