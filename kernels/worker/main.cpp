// The worker: `worker MEMORY DESCRIPTOR [ISA]`. It speaks core/protocol/worker.hpp on that
// descriptor, since the library writes its trace to the standard output.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "kernels/process/crash_handler.hpp"
#include "kernels/reference/check.hpp"
#include "kernels/worker/requests.hpp"

namespace upgate::kernels {
namespace {
namespace protocol = core::protocol;

class Worker {
 public:
  explicit Worker(int channel) : channel_(channel) {}

  void say(protocol::Reply reply) const {
    const auto line = protocol::encode(std::move(reply)) + '\n';
    for (std::string_view rest = line; !rest.empty();) {
      const auto written = write(channel_, rest.data(), rest.size());
      if (written < 0) std::_Exit(EXIT_FAILURE);
      rest.remove_prefix(written);
    }
  }

  void answer(const protocol::Request& request) {
    try {
      say(std::visit([this](const auto& body) { return this->serve(body); }, request));
    } catch (const Unsupported& refusal) {
      say(protocol::Refused{refusal.kind, refusal.what()});
    } catch (const std::bad_alloc&) {
      say(protocol::Refused{Refusal::too_large,
                            "it needs over 40 % of the memory that it may use"});
    }
  }

 private:
  static protocol::Done serve(const protocol::Place& request) {
    place_buffers(request);
    return {};
  }

  protocol::Done serve(const protocol::Prepare& request) {
    slots_.erase(request.slot);
    auto prepared = prepare(request.problem, Purpose::timing, std::bind_front(&Worker::say, this));
    slots_[request.slot] = {std::move(prepared.layer)};
    return {.nanoseconds = prepared.creation.count(), .scratchpad = prepared.scratchpad};
  }

  // Check and Screen.
  protocol::Done serve(const auto& request) {
    prepare_crash_handler();
    // This also runs after a refusal, since the worker may get no other request.
    const std::shared_ptr<void> at_the_end(nullptr, [](void*) { prepare_crash_handler(); });
    return verify(request, std::bind_front(&Worker::say, this));
  }

  protocol::Done serve(const protocol::Create& request) {
    prepare_crash_handler();
    // The scratchpad is then the caller's, so the library allocates none.
    const auto made =
        create(request.problem, Purpose::checking, std::bind_front(&Worker::say, this)).prepared;
    return {.nanoseconds = made.creation.count(),
            .bytes = made.layer.plan->bytes(),
            .scratchpad = made.scratchpad};
  }

  protocol::Done serve(const protocol::Count& request) {
    return {.instructions =
                count_instructions(slots_.at(request.slot), std::bind_front(&Worker::say, this))};
  }

  static protocol::Done serve(const protocol::Survey& /*request*/) { return {.api = survey()}; }

  static protocol::Done serve(const protocol::Explain& request) {
    return {.operands = explain(request)};
  }

  protocol::Done serve(const protocol::Chain& request) {
    say(protocol::Step{protocol::Phase::reorder});
    slots_[request.slot] = chain(request.links, slots_);
    return {};
  }

  protocol::Done serve(const protocol::Time& request) {
    return {.blocks = time_blocks(slots_.at(request.slot), request)};
  }

  protocol::Done serve(const protocol::TimeLayers& request) {
    return {.blocks = time_layers(slots_.at(request.slot), request)};
  }

  static protocol::Done serve(const protocol::Weigh& request) {
    const auto peak = peak_bytes();
    if (request.restart) restart_peak();
    return {.bytes = peak};
  }

  protocol::Done serve(const protocol::Read& request) {
    say(protocol::Step{protocol::Phase::reorder});
    return {.values = slots_.at(request.slot).back().read(request.tensor)};
  }

  int channel_;
  std::map<int, Pass> slots_;
};

int run(int channel, const std::string& isa) {
  install_crash_handler(channel);
  Worker worker(channel);
  worker.say(start_library(isa));
  auto* requests = fdopen(channel, "r");
  std::string line;
  for (int c = 0; (c = std::fgetc(requests)) != EOF;) {
    if (c != '\n') {
      line += static_cast<char>(c);
      continue;
    }
    const auto request = protocol::decode_request(line);
    if (!request) return EXIT_FAILURE;
    worker.answer(*request);
    line.clear();
  }
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace upgate::kernels

int main(int count, char** arguments) {
  if (count < 3) return EXIT_FAILURE;
  upgate::kernels::limit_buffers(std::stoull(arguments[1]));
  return upgate::kernels::run(std::stoi(arguments[2]), count > 3 ? arguments[3] : "");
}
