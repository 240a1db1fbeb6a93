// The service with the real programs that it is run beside: Slurm, Prometheus and an HTTPS proxy.
#include <arpa/inet.h>
#include <fmt/core.h>

#include "runners/agent/client.hpp"
#include "tests/server/served.hpp"
#include "tests/service/running.hpp"
#include "tests/support/github.hpp"

namespace upgate::test {
namespace {

std::string free_address() {
  const system::Descriptor probe(socket(AF_INET, SOCK_STREAM, 0), "open a socket");
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  EXPECT_EQ(bind(probe.number(), reinterpret_cast<sockaddr*>(&address), size), 0);
  getsockname(probe.number(), reinterpret_cast<sockaddr*>(&address), &size);
  return fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
}

class OnSlurm : public Running {
 protected:
  void SetUp() override {
    auto programs = emulation;
    programs.insert(programs.end(), {"slurmctld", "slurmd", "sbatch", "munged"});
    if (const auto why = lack_of(programs); !why.empty()) GTEST_SKIP() << why;
    if (geteuid() != 0) GTEST_SKIP() << "Slurm's daemons need root";
    slurm_ = start("slurm", {{UPGATE_TESTS "/support/slurm"}});
    ASSERT_TRUE(eventually([&] { return log_of("slurm").ends_with('\n'); }));
    environment["SLURM_CONF"] = util::trim(log_of("slurm"));
    ASSERT_TRUE(fs::exists(environment["SLURM_CONF"]));
    put(folder / "upgate.toml", any_speed + gate + R"([service]
lease = 3
attempts = 2
[[target]]
name = "intel"
partition = "bench"
constraint = "quiet"
[[target]]
name = "fugaku"
architecture = "aarch64"
cpu = "a64fx"
partition = "bench"
[[target]]
name = "nowhere"
partition = "bench"
constraint = "absent")");
    api.token = token("submit");
    // What an operator may have set for their own jobs must not reach the server's.
    environment.insert({{"SQUEUE_PARTITION", "theirs"},
                        {"SCANCEL_PARTITION", "theirs"},
                        {"SBATCH_WAIT", "1"},
                        {"SBATCH_ARRAY_INX", "1-2"},
                        {"SBATCH_ERROR", "/dev/null"}});
    serve();
  }

  void TearDown() override {
    Running::TearDown();
    if (!slurm_) return;
    slurm_->terminate();
    exit_of(slurm_);
  }

  std::string slurm(const Arguments& arguments) {
    return system::run_checked(
        {.arguments = arguments, .environment = {{"SLURM_CONF", environment["SLURM_CONF"]}}});
  }

 private:
  Daemon slurm_;
};

TEST_F(OnSlurm, JobsRunOnExclusiveNodesAndAreFollowedAndCancelled) {
  auto comparison = api.outcome(api.submit(
      {{"cases", {sve_bug}}, {"targets", {"intel", "fugaku", "nowhere"}}, {"budget", 1}}));
  EXPECT_EQ(comparison["verdict"], "fail");
  EXPECT_EQ(comparison["reports"][0]["verdict"], "pass");
  EXPECT_THAT(findings(comparison["reports"][1]), ElementsAre("new wrong-result!"));
  EXPECT_EQ(comparison["jobs"][2]["state"], "not-run");
  EXPECT_THAT(comparison["jobs"][2].value("reason", ""), HasSubstr("Invalid feature"));
  EXPECT_THAT(slurm({"/usr/bin/scontrol", "show", "job", comparison["jobs"][0]["slurm_id"]}),
              AllOf(HasSubstr("JobState=COMPLETED"), HasSubstr("OverSubscribe=NO"),
                    HasSubstr("Partition=bench"), HasSubstr("Features=quiet")));
  EXPECT_THAT(log_of("data/slurm/" + comparison["jobs"][0].value("slurm_id", "")),
              HasSubstr("job taken"));

  // A job that Slurm ends is submitted again, even by a server that has restarted.
  const auto path = reach_gate({{"targets", {"intel"}}});
  const auto waiting = api.submit({{"targets", {"intel"}}});
  const auto job_of = [&](const std::string& of) { return api.get(of + "/status")["jobs"][0]; };
  EXPECT_TRUE(eventually([&] { return util::contains(job_of(waiting).dump(), "is pending"); }));
  api.call("POST", waiting + "/cancel");
  const auto first = job_of(path)["slurm_id"];
  serve();
  slurm({"/usr/bin/scancel", first});
  EXPECT_TRUE(eventually([&] {
    const auto job = job_of(path);
    return job["slurm_id"] != first && job["state"] == "running";
  }));

  api.call("POST", path + "/cancel");
  EXPECT_TRUE(eventually([&] { return slurm({"/usr/bin/squeue", "--noheader"}).empty(); }));
  EXPECT_TRUE(eventually([&] { return !is_at_gate(); }));
  EXPECT_THAT(slurm({"/usr/bin/scontrol", "show", "job", job_of(waiting)["slurm_id"]}),
              HasSubstr("JobState=CANCELLED"));
}

// Prometheus with the compose file's settings and rules. It reads the file "token" in the folder.
class Prometheus {
 public:
  Prometheus(const fs::path& folder, const std::string& server) {
    auto settings = system::read_file(UPGATE_TESTS "/../docker/prometheus.yml");
    for (const auto& [from, to] : Headers{{"server:8750", server.substr(server.rfind('/') + 1)},
                                          {"/run/secrets/metrics_token", "token"},
                                          {"15s", "200ms"}})
      settings = util::replace_all(settings, from, to);
    put(folder / "prometheus.yml", settings);
    fs::copy(UPGATE_TESTS "/../dashboards/alerts.yml", folder);
    const auto log = system::Descriptor::append_to(folder / "prometheus.log");
    child_.emplace(
        system::Invocation{
            .arguments = {"/usr/bin/prometheus", "--config.file=prometheus.yml",
                          "--storage.tsdb.path=series", "--web.listen-address=" + address_},
            .directory = folder},
        log, log);
  }

  // Whether the query gives any series.
  [[nodiscard]] bool has(const std::string& query) const {
    return util::contains(
        system::run({{"/usr/bin/promtool", "query", "instant", "http://" + address_, query}}).out,
        "=>");
  }

 private:
  std::string address_ = free_address();
  std::optional<system::Child> child_;
};

using Scraped = Served;

TEST_F(Scraped, EveryGrafanaPanelAndAlertHasSeriesThatTheServerExports) {
  if (!fs::exists("/usr/bin/prometheus")) GTEST_SKIP() << "prometheus is not installed";
  GitHubStandIn github(folder / "site");
  start(github.configure(folder / "data", false));
  put(folder / "token", "none is needed yet");
  const Prometheus prometheus(folder.path(), api.url);
  api.submit();
  finish(lease(), "pass",
         {{"workloads", {{{"name", "bert"}, {"speedup", 1.5}, {"private", false}}}}});

  const auto dashboard = json::parse(system::read_file(UPGATE_TESTS "/../dashboards/grafana.json"));
  std::vector<std::string> queries;
  for (const auto& panel : dashboard["panels"]) {
    const auto& target = panel["targets"].at(0);
    auto query = util::replace_all(target["expr"], "$__rate_interval", "1m");
    // Each label of the legend must be there.
    const auto legend = target.value("legendFormat", "");
    const std::regex label(R"(\{\{(\w+)\}\})");
    for (std::sregex_iterator found(legend.begin(), legend.end(), label), end; found != end;
         ++found)
      query = fmt::format(R"(({0}) unless on ({1}) label_replace(vector(1), "{1}", "", "", ""))",
                          query, found->str(1));
    queries.push_back(query);
  }
  const auto rules = system::read_file(folder / "alerts.yml");
  const std::regex selector(R"(\bup(gate_\w+(\{[^}]*\})?|\{[^}]*\}))");
  for (std::sregex_iterator found(rules.begin(), rules.end(), selector), end; found != end; ++found)
    queries.push_back(found->str());
  EXPECT_GT(queries.size(), dashboard["panels"].size());
  ASSERT_TRUE(eventually(
      [&] { return prometheus.has("count_over_time(upgate_latest_speedup_ratio[1m]) > 1"); }));
  for (const auto& query : queries) EXPECT_TRUE(prometheus.has(query)) << query;
  EXPECT_FALSE(prometheus.has("upgate_jobs{state='lost'}"));

  const auto tried = system::run(
      {{"/usr/bin/promtool", "test", "rules", UPGATE_TESTS "/dashboards/alerts_test.yml"}});
  EXPECT_TRUE(tried.exit.ok()) << tried.out << tried.err;
  service.reset();
}

TEST_F(Running, PrometheusScrapesItAndPromtoolFindsNothing) {
  if (const auto why = lack_of({"prometheus", "promtool"}); !why.empty()) GTEST_SKIP() << why;
  put(folder / "token", token("read"));
  api.token = token("submit");
  serve({});
  const Prometheus prometheus(folder.path(), api.url);
  const auto comparison = api.outcome(api.submit(small_job()));
  ASSERT_EQ(comparison["verdict"], "pass");

  EXPECT_TRUE(
      eventually([&] { return prometheus.has(R"(upgate_verdicts_total{verdict="pass"} == 1)"); }));
  for (const auto* query :
       {"up == 1", "sum(upgate_runners) == 1", "sum(upgate_jobs) == 0",
        "upgate_job_duration_seconds_count == 1", "upgate_http_request_duration_seconds_count > 0"})
    EXPECT_TRUE(prometheus.has(query)) << query;
  put(folder / "metrics", api.call("GET", "/metrics").text);
  const auto lint = system::run({.arguments = {"/bin/sh", "-c", "promtool check metrics <metrics"},
                                 .directory = folder.path()});
  EXPECT_TRUE(lint.exit.ok());
  EXPECT_EQ(lint.out + lint.err, "");
}

TEST_F(Running, ARunnerAndAClientSpeakHttpsToAProxyAndCheckItsCertificate) {
  if (const auto why = lack_of({"nginx", "openssl"}); !why.empty()) GTEST_SKIP() << why;
  environment["UPGATE_TOKEN"] = token("admin");
  serve();
  system::run_checked({.arguments = util::words(
                           "/usr/bin/openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out "
                           "cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"),
                       .directory = folder.path()});
  const auto address = free_address();
  put(folder / "nginx.conf",
      fmt::format(R"(daemon off; master_process off; pid nginx.pid; events {{}}
http {{ access_log off; client_body_temp_path tmp; proxy_temp_path tmp;
  fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp; ssl_protocols TLSv1.3;
  server {{ listen {} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    client_max_body_size 33m; location / {{ proxy_pass {}; }} }} }})",
                  address, api.url));
  const auto proxy = start(
      "proxy", {.arguments = {"/usr/sbin/nginx", "-e", "stderr", "-p", "./", "-c", "nginx.conf"},
                .directory = folder.path()});
  api.url = "https://" + address;
  const auto one = runner("one", {"--ca-file=cert.pem"});
  Arguments submit{"submit", "debian:bookworm", "debian:trixie",      "--server",
                   api.url,  "--wait",          "--case=--eltwise 8", "--no-timing"};
  EXPECT_THAT(upgate(submit).err, HasSubstr("--ca-file"));
  submit.emplace_back("--ca-file=cert.pem");
  EXPECT_THAT(upgate(submit).out, StartsWith("PASS"));
  // The URL is refused before anything is sent.
  EXPECT_THAT(error_of([] { return runners::Client({"http://upgate.example"}); }),
              HasSubstr("in the clear"));
}

}  // namespace
}  // namespace upgate::test
