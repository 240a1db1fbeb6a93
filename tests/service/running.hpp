#pragma once
#include <memory>

#include "system/files.hpp"
#include "tests/support/api.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/processes.hpp"
#include "util/text.hpp"

namespace upgate::test {

// The built upgate as a server and as its runners. Resetting one of them is a kill -9.
class Running : public Binary {
 protected:
  using Daemon = std::unique_ptr<system::Child>;

  void SetUp() override {
    Binary::SetUp();
    if (const auto why = lack_of(); !why.empty()) GTEST_SKIP() << why;
  }

  void TearDown() override {
    for (const auto& file : system::list_folder(HasFailure() ? folder.path() : "")) {
      if (file.extension() == ".log") std::cout << file << '\n' << log_of(file.stem());
    }
  }

  [[nodiscard]] Daemon start(const std::string& name, const system::Invocation& program) const {
    const auto log = system::Descriptor::append_to(folder / (name + ".log"));
    return std::make_unique<system::Child>(program, log, log);
  }

  [[nodiscard]] std::string log_of(const std::string& name) const {
    return system::read_file(folder / (name + ".log"));
  }

  // Starts or restarts the server. A restarted server keeps its port.
  void serve(Arguments flags = {"--no-runner"}) {
    server.reset();
    const auto listen = api.url.empty() ? "127.0.0.1:0" : api.url.substr(api.url.rfind('/') + 1);
    flags.insert(flags.begin(), {"serve", "--data=data", "--listen=" + listen});
    auto [channel, out] = system::Channel::open();
    server = std::make_unique<system::Child>(command(flags), out,
                                             system::Descriptor::append_to(folder / "server.log"));
    out = {};
    const auto line = channel.read_line().value_or("");
    ASSERT_THAT(line, StartsWith("Listening on http://127.0.0.1:"));
    api.url = util::words(line).back();
  }

  [[nodiscard]] Daemon runner(const std::string& name, Arguments flags = {}) const {
    flags.insert(flags.begin(), {"runner", "--server", api.url, "--name", name, "--spool", name});
    return start(name, command(flags));
  }

  std::string token(const std::string& scope) {
    return util::trim(upgate({"token", "create", scope, "--scope", scope, "--data=data"}).out);
  }

  static int exit_of(const Daemon& daemon) {
    const auto exit = daemon->wait(system::Clock::now() + std::chrono::minutes(1));
    return exit && exit->signal == 0 ? exit->code : -1;
  }

  // A submission that takes a runner half a second.
  json small_job() {
    const auto upload = api.call("POST", "workloads?name=small", "--eltwise --alg=relu 64\r\n");
    EXPECT_EQ(upload.status, 201) << upload.text;
    return {{"workloads", {upload.body.value("id", "")}}, {"timing", false}, {"threads", 1}};
  }

  // An upgate.toml's workload "gate", whose job lasts until a file named "open" is beside it.
  static constexpr auto gate = R"([[workload]]
name = "gate"
build = ["sh", "-c", "until [ -e open ]; do sleep 0.05; done"]
)";

  // Returns the comparison's path once its job is at the gate.
  std::string reach_gate(json fields = json::object()) {
    fields["workloads"] = {"gate"};
    fields["timing"] = false;
    auto path = api.submit(fields);
    // It may have to download both versions first.
    for (int minutes = 0; minutes < 5 && !eventually([&] { return is_at_gate(); });) ++minutes;
    EXPECT_TRUE(is_at_gate());
    return path;
  }

  [[nodiscard]] bool is_at_gate() const {
    const auto ours = processes_with(folder.path());
    return std::ranges::any_of(processes_with("until [ -e open ]"), [&](const Process& process) {
      return std::ranges::count(ours, process.pid, &Process::pid) > 0;
    });
  }

  Daemon server;
  Api api;
};

}  // namespace upgate::test
