#include "runners/worker/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/versions/build_options.hpp"
#include "system/cpu.hpp"
#include "system/files.hpp"
#include "system/sandbox.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace protocol = core::protocol;
namespace {

// In a virtual machine, touching fresh memory can be this slow.
constexpr std::int64_t bytes_a_second = 32 << 20, longest_grace = 3600;

system::Invocation command_of(const Worker& worker, const system::Descriptor& channel) {
  auto command = worker.command;
  command.arguments.push_back(fmt::format("{:.0f}", worker.memory));
  command.arguments.push_back(std::to_string(channel.number()));
  if (!worker.isa.empty()) command.arguments.push_back(worker.isa);
  return command;
}

int blocks_of(const protocol::Request& request) {
  if (const auto* time = std::get_if<protocol::Time>(&request)) return time->blocks;
  const auto* layers = std::get_if<protocol::TimeLayers>(&request);
  return layers != nullptr ? layers->count : 0;
}

bool is_possible(const protocol::Request& request, const protocol::Done& done) {
  return std::ssize(done.blocks) == blocks_of(request) && std::isfinite(done.nanoseconds) &&
         done.outcome.symptom <= SymptomKind::input &&
         std::ranges::all_of(done.blocks, [](const protocol::Block& block) {
           return std::isfinite(block.nanoseconds) && block.nanoseconds > 0;
         });
}

}  // namespace

void pin_threads(system::Invocation& command, int threads) {
  command.cpus = system::available_cpus().allowed;
  command.cpus.resize(std::min<std::size_t>(command.cpus.size(), threads));
  command.environment["OMP_NUM_THREADS"] = std::to_string(threads);
  command.environment["OMP_PLACES"] = fmt::format("{{{}}}", fmt::join(command.cpus, "},{"));
  command.environment["OMP_PROC_BIND"] = "close";
}

Worker sharing_cpus(Worker worker, int threads) {
  auto& environment = worker.command.environment;
  environment.erase("OMP_PLACES");
  environment.erase("OMP_PROC_BIND");
  environment["OMP_WAIT_POLICY"] = "passive";
  environment["OMP_NUM_THREADS"] = std::to_string(threads);
  return worker;
}

Worker without_cache(Worker worker) {
  for (const auto* name : {"DNNL_PRIMITIVE_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"})
    worker.command.environment[name] = "0";
  return worker;
}

Worker naming_kernels(Worker worker) {
  for (const auto* name : {"DNNL_JIT_PROFILE", "ONEDNN_JIT_PROFILE"})
    worker.command.environment[name] = "2";
  return worker;
}

Launch::Launch(const Worker& worker, Clock::time_point deadline)
    : Launch(worker, deadline, system::Channel::open(), system::Descriptor::append_to(worker.log)) {
}

Launch::Launch(const Worker& worker, Clock::time_point deadline,
               std::pair<system::Channel, system::Descriptor> ends, const system::Descriptor& log)
    : channel_(std::move(ends.first)),
      child_(command_of(worker, ends.second), log, log, &ends.second),
      timeout_(worker.timeout),
      is_emulated_(worker.is_emulated),
      only_creates_(worker.only_creates),
      deadline_(deadline),
      build_options_(worker.build_options) {
  ends.second = {};  // otherwise the channel would stay open after the worker's end
  const auto reply = next_reply();
  if (!reply) {
    const auto size = fs::file_size(worker.log);
    const auto end = system::read_file(worker.log, size - std::min<std::uintmax_t>(size, 4096));
    const auto last_line = util::split(util::trim(end), '\n').back();
    if (system::sandbox_failed(last_line) || util::fits_any(last_line, {"qemu-*aarch64: *"}))
      throw std::runtime_error("cannot start a worker: " + last_line);
    return;
  }
  if (const auto* loaded = std::get_if<protocol::Loaded>(&*reply)) loaded_ = *loaded;
  if (std::error_code error; !fs::equivalent(loaded_.library, worker.library, error))
    throw util::Error(
        "the worker loaded '{}' instead of {}, so nothing was compared.\n"
        "Check that the library's folder has the links that 'cmake --install' makes.",
        loaded_.library, worker.library.string());
  child_.pause();
}

std::optional<protocol::Done> Launch::ask(const protocol::Request& request) {
  if (failure_) return std::nullopt;
  grace_ = {};
  if (blocks_of(request) > 0) phase_ = Phase::execute;
  if (std::holds_alternative<protocol::Check>(request) ||
      std::holds_alternative<protocol::Screen>(request) ||
      std::holds_alternative<protocol::Create>(request))
    implementation_.clear();
  created_.reset();
  child_.resume();
  channel_.write_line(protocol::encode(request));
  while (auto reply = next_reply()) {
    if (const auto* step = std::get_if<protocol::Step>(&*reply);
        step != nullptr && step->phase <= Phase::check) {
      phase_ = step->phase;
      grace_ = std::chrono::seconds(
          std::clamp<std::int64_t>(step->bytes / bytes_a_second, 0, longest_grace));
    } else if (const auto* chose = std::get_if<protocol::Chose>(&*reply)) {
      implementation_ = chose->implementation;
    } else if (auto* created = std::get_if<protocol::Created>(&*reply)) {
      created_ = std::move(*created);
    } else if (const auto* refused = std::get_if<protocol::Refused>(&*reply)) {
      record_refusal(explained(*refused, request));
      break;
    } else {
      auto* done = std::get_if<protocol::Done>(&*reply);
      if (done != nullptr && is_possible(request, *done)) {
        if (!only_creates_) child_.pause();
        return std::move(*done);
      }
      fail(Status::crashed, SymptomKind::nonsense, "an impossible answer");
      break;
    }
  }
  return std::nullopt;
}

void Launch::forget_refusal() {
  using enum protocol::Refusal;
  if (refusal() && refusal() != too_slow && refusal() != needs_cpu) failure_.reset();
}

void Launch::finish() {
  if (failure_) return;
  phase_ = Phase::exit;
  child_.resume();
  channel_.finish_writing();
  // An exiting worker sends nothing but crash details, so next_reply() should call record_end().
  if (next_reply()) fail(Status::crashed, SymptomKind::nonsense, "an answer to nothing");
}

Clock::time_point Launch::step_deadline() const {
  return std::min(deadline_,
                  Clock::now() + std::chrono::duration_cast<Clock::duration>(timeout_ + grace_));
}

std::optional<protocol::Reply> Launch::next_reply() {
  const auto deadline = step_deadline();
  while (const auto line = channel_.read_line(deadline)) {
    auto reply = protocol::decode_reply(*line);
    if (!reply && channel_.closed()) break;
    if (!reply) {
      fail(Status::crashed, SymptomKind::nonsense, "a garbled answer");
      return std::nullopt;
    }
    if (!std::holds_alternative<protocol::CrashDetail>(*reply)) return reply;
    record_crash_detail(std::get<protocol::CrashDetail>(*reply));
  }
  record_end(channel_.closed() ? child_.wait(step_deadline()) : std::nullopt);
  return std::nullopt;
}

// A library calls a primitive that its build left out unimplemented, as it would a lost one.
protocol::Refused Launch::explained(const protocol::Refused& refused,
                                    const protocol::Request& request) const {
  const auto option = std::visit(
      [&](const auto& asked) -> std::string {
        if constexpr (requires { asked.problem; })
          return core::option_against(build_options_, asked.problem);
        return {};
      },
      request);
  if (option.empty() || refused.kind != protocol::Refusal::unimplemented) return refused;
  return {protocol::Refusal::not_built, "this build leaves it out (" + option + ")"};
}

void Launch::record_refusal(const protocol::Refused& refused) {
  using enum protocol::Refusal;
  const bool by_machine =
      refused.kind == too_large || refused.kind == too_slow || refused.kind == needs_cpu;
  failure_ = {by_machine ? Status::not_run : Status::unsupported, refused.reason, {}, refused.kind};
}

void Launch::record_crash_detail(const protocol::CrashDetail& detail) {
  if (detail.kind == protocol::CrashDetail::frame) symptom_.backtrace.push_back(detail.text);
  if (detail.kind == protocol::CrashDetail::kernel) symptom_.kernel = detail.text;
  if (detail.kind == protocol::CrashDetail::address) address_ = ", " + detail.text;
}

void Launch::fail(Status status, SymptomKind symptom, const std::string& detail) {
  symptom_.kind = symptom;
  symptom_.phase = phase_;
  failure_ = {status, fmt::format("{} in {}{}", detail, core::name_of(phase_), address_), symptom_};
}

void Launch::record_end(const std::optional<system::Exit>& exit) {
  if (exit) {
    if (exit->ok() && phase_ == Phase::exit) return;
    if (only_creates_ && exit->code == protocol::foreign_instruction_exit)
      return record_refusal({protocol::Refusal::needs_cpu,
                             "to create it, the library runs code that needs that CPU itself"});
    symptom_.exit = exit->text();
    return fail(Status::crashed, SymptomKind::death, exit->text());
  }
  if (Clock::now() >= deadline_) throw DeadlinePassed{};
  if (is_emulated_)
    return record_refusal(
        {protocol::Refusal::too_slow, "it hangs, or is too slow to emulate; raise --timeout"});
  child_.quit();
  const auto details_deadline = Clock::now() + std::chrono::seconds(3);
  while (const auto line = channel_.read_line(details_deadline)) {
    const auto reply = protocol::decode_reply(*line);
    if (reply && std::holds_alternative<protocol::CrashDetail>(*reply))
      record_crash_detail(std::get<protocol::CrashDetail>(*reply));
  }
  fail(Status::timeout, SymptomKind::hang, fmt::format("no answer for {:g} s", timeout_.count()));
}

}  // namespace upgate::runners
