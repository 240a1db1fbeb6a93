// A worker that runs no library: `fake_worker MARKER KIND=BEHAVIOUR... DESCRIPTOR`.
// BEHAVIOUR is the nanoseconds that a case of that kind takes (1000 by default), or a fault's name.
// In place of a kind, "creation", "first-run", "scratchpad" or "peak" sets that value for all
// cases. "pass" sets the fault of a whole pass, and KIND-in-pass a case's nanoseconds inside one.
// A flaky case crashes only until the file MARKER exists. Each check adds a byte to that
// file.
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>
#include <utility>

#include "core/protocol/worker.hpp"
#include "util/text.hpp"

namespace {
namespace core = upgate::core;
namespace util = upgate::util;
namespace protocol = core::protocol;

class FakeWorker {
 public:
  explicit FakeWorker(const std::vector<std::string>& arguments)
      : program_(arguments[0]), marker_(arguments[1]), channel_(std::stoi(arguments.back())) {
    for (const auto& argument : arguments) {
      const auto parts = util::split(argument, '=');
      behaviours_[parts.front()] = parts.back();
    }
  }

  void run() {
    say(protocol::Loaded{.library =
                             behaviours_.contains("library") ? behaviours_["library"] : program_});
    std::string line;
    for (char c = 0; read(channel_, &c, 1) == 1;) {
      if (c != '\n') {
        line += c;
      } else if (const auto request = protocol::decode_request(std::exchange(line, {}))) {
        std::visit([this](const auto& body) { serve(body); }, *request);
      }
    }
    if (abort_at_exit_) std::abort();
  }

 private:
  void say(const protocol::Reply& reply) const {
    dprintf(channel_, "%s\n", protocol::encode(reply).c_str());
  }

  double number(const std::string& name) {
    return util::parse_number<double>(behaviours_[name]).value_or(1000);
  }

  void serve(const protocol::Prepare& request) {
    const auto& behaviour = slots_[request.slot] = behaviours_[request.problem.kind];
    kinds_[request.slot] = request.problem.kind;
    say(protocol::Step{protocol::Phase::create});
    if (behaviour == "refuse") return say(protocol::Refused{.reason = "unimplemented"});
    say(protocol::Chose{"fake:" + request.problem.kind});
    fresh_ = true;
    say(protocol::Done{.nanoseconds = number("creation"),
                       .scratchpad = std::lround(number("scratchpad"))});
  }

  void serve(const protocol::Chain& request) {
    slots_[request.slot] = behaviours_["pass"];
    links_ = request.links;
    say(protocol::Done{});
  }

  void crash_or_hang(const std::string& behaviour, bool in_block) {
    const bool first_time = !std::filesystem::exists(marker_);
    if (behaviour == "crash" || (behaviour == "crash-in-block" && in_block) ||
        (first_time && (behaviour == "flaky" || (behaviour == "flaky-in-block" && in_block)))) {
      std::ofstream(marker_) << "failed";
      (void)std::raise(SIGSEGV);
    }
    if (behaviour == "hang") pause();
  }

  void serve(const protocol::TimeLayers& request) {
    crash_or_hang(slots_.at(request.slot), true);
    protocol::Done done;
    for (const auto& link : std::span(links_).subspan(request.first, request.count)) {
      crash_or_hang(slots_.at(link.slot), true);
      const auto& kind = kinds_.at(link.slot);
      done.blocks.push_back(
          {number(behaviours_.contains(kind + "-in-pass") ? kind + "-in-pass" : kind)});
    }
    say(done);
  }

  void serve(const protocol::Time& request) {
    const auto& behaviour = slots_.at(request.slot);
    const bool in_block = request.blocks > 1;
    crash_or_hang(behaviour, in_block);
    if (behaviour == "garble") dprintf(channel_, "done soon\n");
    abort_at_exit_ = behaviour == "abort-at-exit";
    const bool first_run = std::exchange(fresh_, false) && behaviours_.contains("first-run");
    const protocol::Block block{first_run ? number("first-run")
                                          : util::parse_number<double>(behaviour).value_or(1000)};
    std::vector blocks(behaviour == "silent" ? 0 : request.blocks, block);
    if (behaviour == "interrupted" && in_block) blocks[0].nanoseconds = blocks[1].nanoseconds = 1e6;
    say(protocol::Done{.blocks = blocks});
  }

  // "poison" does not harm its own case. It crashes the next case, or else the exit.
  void serve(const protocol::Check& request) {
    const auto& behaviour = behaviours_[request.problem.kind];
    say(protocol::Step{protocol::Phase::create});
    refusing_ = refusing_ || behaviour == "jam";
    // The words mislead on purpose: only the kind may count.
    if (refusing_)
      return say(protocol::Refused{protocol::Refusal::error, "creating it returned unimplemented"});
    say(protocol::Chose{"fake:" + request.problem.kind});
    if (behaviour == "large") {
      say(protocol::Step{protocol::Phase::reorder, std::int64_t{4} << 30});
      sleep(1);
    }
    say(protocol::Step{protocol::Phase::execute});
    std::ofstream(marker_, std::ios::app) << '.';
    if (behaviour == "crash" || abort_at_exit_) (void)std::raise(SIGSEGV);
    if (behaviour == "hang") pause();
    abort_at_exit_ = behaviour == "poison";
    say(protocol::Done{});
  }

  void serve(const protocol::Weigh& /*request*/) {
    say(protocol::Done{.bytes = std::lround(number("peak"))});
  }

  void serve(const auto& /*request*/) const { say(protocol::Done{}); }

  std::string program_, marker_;
  int channel_;
  std::map<std::string, std::string> behaviours_;
  std::map<int, std::string> slots_, kinds_;
  std::vector<protocol::Link> links_;
  bool abort_at_exit_ = false;
  bool refusing_ = false;
  bool fresh_ = false;
};

}  // namespace

int main(int count, char** arguments) {
  // A sanitizer would take the crashes for its own, and exit.
  (void)std::signal(SIGSEGV, SIG_DFL);
  FakeWorker({arguments, arguments + count}).run();
}
