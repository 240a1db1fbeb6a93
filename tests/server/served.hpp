#pragma once
#include "core/report/json.hpp"
#include "server/service.hpp"
#include "tests/support/api.hpp"
#include "tests/support/processes.hpp"
#include "tests/support/reports.hpp"
#include "util/gzip.hpp"
#include "util/text.hpp"

namespace upgate::test {

// A server inside the test, which plays its runners by hand.
class Served : public testing::Test {
 protected:
  void SetUp() override { start(); }

  // `write_pause` may be shorter than upgate.toml allows.
  void start(const std::string& config = {}, std::optional<util::Seconds> write_pause = {}) {
    service.reset();
    server::ConfigFile file{"upgate.toml", config, core::parse_config(config, "")};
    if (auto& github = file.config.github; github && write_pause)
      github->write_pause = *write_pause;
    service.emplace("127.0.0.1:0", folder / "data", file);
    api.url = service->url();
  }

  static std::string runner(const std::string& name) {
    return core::to_json(core::RunnerFacts{name, name, "x86_64", "", {}, {"internal"}, true});
  }

  // Null if there is no job for it.
  json lease(const std::string& name = "one") {
    return api.call("POST", "leases", runner(name)).body;
  }

  Answer as_runner(const json& job, const char* method, const std::string& action,
                   const std::string& body = {}) {
    return api.call(method, "jobs/" + job.value("job", "") + "/" + action, body,
                    {{"Upgate-Lease", job.at("lease")}});
  }

  int put_file(const json& job, const std::string& name, const std::string& text) {
    return as_runner(job, "PUT", "files/" + name, util::gzip(text)).status;
  }

  static std::string report(const json& job, const char* verdict, json more = json::object()) {
    more.update({{"format", 1},
                 {"verdict", verdict},
                 {"reason", "why"},
                 {"target", job.at("target")},
                 {"emulated", false}});
    return more.dump();
  }

  int finish(const json& job, const char* verdict, const json& more = json::object()) {
    put_file(job, "report.json", report(job, verdict, more));
    put_file(job, "report.txt", verdict);
    return as_runner(job, "POST", "finish").status;
  }

  void deliver(const json& job, core::Report whole) {
    whole.target = job.at("target");
    put_file(job, "report.json", core::to_compact_json(whole));
    put_file(job, "report.txt", whole.reason);
    EXPECT_EQ(as_runner(job, "POST", "finish").status, 204);
  }

  void await_history(const std::string& query, const std::string& text) const {
    EXPECT_TRUE(eventually([&] {
      return util::contains(system::HttpClient().send({"GET", api.url + "/history" + query}).body,
                            text);
    })) << text;
  }

  TemporaryFolder folder;
  std::optional<server::Service> service;
  Api api;
};

}  // namespace upgate::test
