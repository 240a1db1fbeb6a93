#include "db/tokens.hpp"
#include "tests/server/served.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

class Guarded : public Served {
 protected:
  db::Database& database() {
    if (!database_) database_.emplace(server::database_in(folder / "data"));
    return *database_;
  }
  std::string token(const std::string& scope) { return db::make_token(database(), scope, {scope}); }

 private:
  std::optional<db::Database> database_;
};

TEST_F(Guarded, WithoutTokensOnlyALocalClientIsServed) {
  EXPECT_EQ(api.try_submit(json::object(), {{"Origin", api.url}}).status, 202);
  EXPECT_EQ(api.try_submit(json::object(), {{"Host", "localhost:1"}}).status, 202);
  for (const auto& header : Headers{{"Origin", "http://site.example"},
                                    {"Host", "127.0.0.1.site.example"},
                                    {"X-Forwarded-For", "192.0.2.1"}})
    EXPECT_EQ(api.try_submit(json::object(), {header}).status, 403) << header.first;
}

TEST_F(Guarded, ItDoesNotListenBeyondLoopbackWithoutAToken) {
  service.reset();
  EXPECT_THAT(
      error_of<util::InputError>([&] { return server::Service("0.0.0.0:0", folder / "data", {}); }),
      HasSubstr("upgate token create"));
}

TEST_F(Guarded, ASecondServerCannotHaveTheData) {
  EXPECT_THAT(error_of([&] { return server::Service("127.0.0.1:0", folder / "data", {}); }),
              HasSubstr("another 'upgate serve'"));
}

TEST_F(Guarded, EveryRouteTakesOnlyTheScopesThatIncludeItsOwn) {
  using server::Scope;
  const std::map<std::string, std::vector<Scope>> includes{
      {"read", {Scope::read}},
      {"submit", {Scope::read, Scope::submit}},
      {"private", {Scope::read}},
      {"runner", {Scope::runner}},
      {"admin", {Scope::read, Scope::submit, Scope::runner}},
      {"unknown", {}}};
  for (const auto& [name, scopes] : includes) {
    api.token = name == "unknown" ? "upgate_guess" : token(name);
    for (const auto& route : server::routes()) {
      const auto path =
          util::replace_all(util::replace_all(route.path, "{id}", "1"), "{name}", "a");
      const int status = api.call(route.method, path).status;
      const bool may = route.scope == Scope::none || std::ranges::count(scopes, route.scope) > 0;
      EXPECT_EQ(status == (name == "unknown" ? 401 : 403), !may) << name << " " << path;
      EXPECT_LT(status, 500) << path;
    }
  }
}

TEST_F(Guarded, RevokingTheLastTokenWorksAtOnceAndOpensNothing) {
  api.token = token("admin");
  api.get("comparisons");
  db::revoke_token(database(), "admin");
  EXPECT_EQ(api.call("GET", "comparisons").status, 401);
  api.token.clear();
  EXPECT_EQ(api.call("GET", "comparisons").status, 401);
}

TEST_F(Guarded, SourcesAndOptionsComeOnlyFromTheOperatorsLists) {
  start(R"([service]
allow-sources = ["debian:*", "git:*", "git:https://forge.example/team/fork#release/*"]
allow-cmake-options = ["DNNL_CPU_RUNTIME=SEQ", "ONEDNN_ENABLE_PRIMITIVE=*"])");
  const auto status_of = [&](const char* field, const json& value) {
    const auto answer =
        api.try_submit({{"baseline", "v3.7.2"}, {"targets", {"aarch64"}}, {field, value}});
    if (answer.status != 202) {
      EXPECT_THAT(answer.body.value("field", ""), StartsWith(field));
    }
    return answer.status;
  };
  for (const auto* spec :
       {"git:main", "0123abc", "Debian:Sid", "git:https://forge.example/team/fork#release/1"})
    EXPECT_EQ(status_of("candidate", spec), 202) << spec;
  for (const auto* spec : {"prefix:/usr", "conda:3.12", "git:/srv/repository#main",
                           "git:ext::sh -c id#main", "git:https://forge.example/team/fork#main",
                           "git:https://forge.example/team/fork2#release/1",
                           "git:https://forge.example/team/fork#release/x#release/1"})
    EXPECT_EQ(status_of("candidate", spec), 403) << spec;
  for (const auto* spec : {"/usr", ".", "git:--upload-pack=id", "debian"})
    EXPECT_EQ(status_of("candidate", spec), 400) << spec;

  EXPECT_EQ(status_of("cmake_options", {"-DDNNL_CPU_RUNTIME=SEQ", "ONEDNN_ENABLE_PRIMITIVE=A;B"}),
            202);
  EXPECT_EQ(status_of("cmake_options", {"CMAKE_CXX_COMPILER=/bin/sh"}), 403);
  EXPECT_EQ(status_of("baseline_acl", "v52.4.0"), 202);
  EXPECT_EQ(status_of("baseline_acl", "https://forge.example/acl#v52.4.0"), 403);
  EXPECT_EQ(status_of("workloads", {"/etc/hostname"}), 400);
  EXPECT_EQ(status_of("command", {"id"}), 400);
}

TEST_F(Guarded, PrivateReportsLogsAndErrorsNeedTheScopeAndTheAsking) {
  start("[[workload]]\nname = 'ranker'\nfile = 'a'\nprivate = true\nlabels = ['internal']");
  const auto admin = api.token = token("admin");
  const auto path = api.submit({{"workloads", {"ranker"}}, {"targets", {"native", "x86-64"}}});
  const auto job = lease();
  put_file(job, "candidate.log", "SHAPE");
  put_file(job, "private.json", report(job, "fail", {{"cases", {"SHAPE"}}}));
  finish(job, "fail");
  as_runner(lease(), "POST", "release", R"({"cause": "input", "reason": "line 1: SHAPE"})");

  const auto reader = token("submit");
  const auto insider = token("private");
  for (const std::string& view :
       {path, path + "/status", std::string("jobs/2"), std::string("jobs/1/files/candidate.log"),
        std::string("jobs/1/files/private.json")}) {
    api.token = admin;
    EXPECT_THAT(api.call("GET", view).text, Not(HasSubstr("SHAPE"))) << view;
    api.token = reader;
    EXPECT_EQ(api.call("GET", view + "?private=true").status, 403) << view;
    api.token = insider;
    EXPECT_THAT(api.call("GET", view + "?private=true").text, HasSubstr("SHAPE")) << view;
  }
  EXPECT_THAT(api.call("GET", "comparisons").text, Not(HasSubstr("SHAPE")));
}

}  // namespace
}  // namespace upgate::test
