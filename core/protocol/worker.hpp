#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "cases/problem.hpp"

// The messages between upgate and a worker. Each message is one line.
//
// The worker starts with Loaded. It answers each request with any number of Step, Chose and
// Created, and then Done or Refused. A dying worker sends CrashDetail if it can. The worker exits
// when its input ends. Both ends come from one upgate binary, so the protocol has no version.
namespace upgate::core::protocol {

// Sets where buffers go. Two workers that get the same requests place their buffers alike.
struct Place {
  std::uint32_t seed = 0;
  bool huge_pages = true;
  bool scattered = true;  // a buffer starts at a random cache line of its page
  auto fields() { return std::tie(seed, huge_pages, scattered); }
};

// Creates the primitive and its data in `slot`, replacing what was there. Runs nothing.
struct Prepare {
  int slot = 0;
  cases::Problem problem;
  auto fields() { return std::tie(slot, problem); }
};

// Runs a case once, between guard pages, and compares what it wrote with the reference.
struct Check {
  cases::Problem problem;
  auto fields() { return std::tie(problem); }
};

// A quick Check, which compares fewer elements. It also sends Created, and runs the case a few more
// times for a rough time.
struct Screen {
  cases::Problem problem;
  bool runs_reference = true;  // if not, a reference implementation is refused once it is created
  double nanoseconds = 0;      // for the further runs
  auto fields() { return std::tie(problem, runs_reference, nanoseconds); }
};

// Creates the primitive alone, to learn which implementation the case gets.
struct Create {
  cases::Problem problem;
  auto fields() { return std::tie(problem); }
};

// Asks for the library's API.
struct Survey {
  static auto fields() { return std::tuple(); }
};

// A prepared case as a layer of a pass. Layers that name the same tensor share its memory.
struct Link {
  int slot = 0;
  std::vector<std::string> inputs;
  std::string output;
  auto fields() { return std::tie(slot, inputs, output); }
};

// Keeps a whole pass in `slot`. Each layer has weights of its own, as in the real model.
struct Chain {
  int slot = 0;
  std::vector<Link> links;
  auto fields() { return std::tie(slot, links); }
};

// Runs `blocks` blocks, one straight after the other.
struct Time {
  int slot = 0;
  std::int64_t warmups = 0;  // untimed iterations before the first block
  std::int64_t iterations = 1;
  int blocks = 1;
  auto fields() { return std::tie(slot, warmups, iterations, blocks); }
};

// Runs `count` layers of a pass once, from the layer `first` on. Each layer is one block.
struct TimeLayers {
  int slot = 0;
  int first = 0, count = 0;
  auto fields() { return std::tie(slot, first, count); }
};

// Runs a prepared case twice, and has the emulator count the instructions of the second run.
struct Count {
  int slot = 0;
  auto fields() { return std::tie(slot); }
};

// Asks for a prepared case's operand, such as "src" or "dst", in logical order.
struct Read {
  int slot = 0;
  std::string tensor;
  auto fields() { return std::tie(slot, tensor); }
};

// Asks for the process's peak memory so far.
struct Weigh {
  bool restart = false;  // afterwards, reset the peak to what the process holds now
  auto fields() { return std::tie(restart); }
};

// Asks for the inputs and the expected results of a check. The library is not called.
struct Explain {
  cases::Problem problem;
  std::int64_t most_results = 0;  // for each operand
  cases::Dims index;              // one more element, for each operand of the same rank
  auto fields() { return std::tie(problem, most_results, index); }
};

using Request = std::variant<Place, Prepare, Chain, Time, Read, Weigh, Check, Survey, Explain,
                             TimeLayers, Create, Screen, Count>;

// Describes the library that the worker really loaded.
struct Loaded {
  std::string version, commit;
  std::string library;            // the file
  std::string runtime;            // the C, C++ and OpenMP libraries
  std::string isa;                // the ISA in effect
  bool isa_as_asked = true;       // false if the library or the CPU lacks the requested ISA
  std::vector<std::string> isas;  // all ISAs that the library knows
  int threads = 0;
  std::string threading;  // "omp", "tbb", "threadpool" or "sequential"
  int cpuid_answers = 0;  // how often the library has read the CpuidTable
  auto fields() {
    return std::tie(version, commit, library, runtime, isa, isa_as_asked, isas, threads, threading,
                    cpuid_answers);
  }
};

// What was going on when something failed. A worker announces only `create` to `check`.
enum class Phase : std::uint8_t {
  unknown,
  load,
  create,
  reorder,
  execute,
  check,
  exit,
  build,
  run
};

// Sent before the step is taken. A timed block is not announced, since the message would wake
// upgate on the CPU that is being timed.
struct Step {
  Phase phase{};
  // How much memory the worker's own code will go through. That time does not count as a hang.
  std::int64_t bytes = 0;
  auto fields() { return std::tie(phase, bytes); }
};

// Names the implementation that the library picked.
struct Chose {
  std::string implementation;
  auto fields() { return std::tie(implementation); }
};

// What the library made for a case, before anything ran.
struct Created {
  std::vector<std::string> kernels;  // the names of those that it generated
  std::int64_t code_bytes = 0;
  std::size_t layouts = 0;  // a digest of those of all operands
  std::int64_t scratchpad = -1;
  double nanoseconds = 0;
  auto fields() { return std::tie(kernels, code_bytes, layouts, scratchpad, nanoseconds); }
};

struct Block {
  double nanoseconds = 0;    // of one iteration
  bool descheduled = false;  // a thread lost its CPU
  auto fields() { return std::tie(nanoseconds, descheduled); }
};

struct BufferSize {
  std::string operand, layout;  // the layout is a tag, or "strides"
  std::int64_t bytes = 0;
  auto fields() { return std::tie(operand, layout, bytes); }
};

// How a failure shows. A worker sends only those up to `input`; the runner sees the others.
enum class SymptomKind : std::uint8_t {
  none,
  value,      // an output element is wrong
  unwritten,  // output elements are never written
  overrun,    // a write lands outside an operand's elements
  padding,    // the padding of a blocked layout is not zero
  input,      // an input is changed
  hang,
  nonsense,  // the worker's answer is garbled or impossible
  death,     // the process ends with a signal, or with an unexpected exit code
};

// What a check found.
struct Outcome {
  enum Coverage { all, sampled, none };
  SymptomKind symptom = SymptomKind::none;
  std::string detail;
  cases::Dims index;  // of the first wrong element, if the symptom is `value`
  int coverage = all;
  std::vector<BufferSize> sizes;  // of the operands that the case has blocked or strided
  double error = 0;               // the largest relative error of an output; 0 if not measured
  auto fields() { return std::tie(symptom, detail, index, coverage, sizes, error); }
};

struct Enumerator {
  std::string type, name;
  std::int64_t value = 0;
  auto fields() { return std::tie(type, name, value); }
};

// Names are without "dnnl_" or "mkldnn_".
struct Api {
  std::string prefix, soname;
  std::vector<std::string> functions;  // declared in the headers
  std::vector<Enumerator> enumerators;
  std::vector<std::string> exported;  // by the library; a build may omit a declared function
  auto fields() { return std::tie(prefix, soname, functions, enumerators, exported); }
};

// The range of values that a correct computation may store in one element.
struct Bounded {
  std::int64_t position = 0;  // in logical order
  double low = 0, high = 0;
  auto fields() { return std::tie(position, low, high); }
};

// An operand of the forward or the backward pass.
struct Explained {
  std::string name;
  cases::Tensor tensor;
  std::vector<float> values;  // repeated in logical order; empty if a primitive computes them
  bool is_written = false, is_constant = false, is_backward = false, is_host_scalar = false;
  std::vector<Bounded> results;
  auto fields() {
    return std::tie(name, tensor, values, is_written, is_constant, is_backward, is_host_scalar,
                    results);
  }
};

struct Done {
  double nanoseconds = 0;     // Prepare, Create: creating the primitive. Check, Screen: running it
  std::vector<float> values;  // Read
  std::int64_t bytes = 0;     // Weigh: the peak. Create: the operands
  std::vector<Block> blocks;  // Time, TimeLayers
  Outcome outcome;            // Check, Screen
  Api api;                    // Survey
  std::vector<Explained> operands;  // Explain
  std::int64_t scratchpad = -1;     // Prepare, Create: in bytes; -1 if the library does not tell
  std::int64_t instructions = 0;    // Count
  auto fields() {
    return std::tie(nanoseconds, values, bytes, blocks, outcome, api, operands, scratchpad,
                    instructions);
  }
};

// Why a case did not run, although nothing crashed.
enum class Refusal {
  missing,        // this version's API lacks the primitive, type, layout, algorithm or attribute
  unimplemented,  // the library has no implementation for the case
  invalid,        // the library calls the arguments invalid, or the worker cannot supply them
  error,          // any other status; afterwards the library may refuse cases that it supports
  too_large,      // the machine has too little memory
  too_slow,       // an emulated worker did not answer in time; set by the runner, never sent
  not_built,      // the case needs an API that a build option adds
  needs_cpu,      // creating it runs code for the pretended CPU; set by the runner, never sent
};

struct Refused {
  Refusal kind = Refusal::unimplemented;
  std::string reason;  // for the user
  auto fields() { return std::tie(kind, reason); }
};

// Sent by a worker that is crashing or has received SIGQUIT.
struct CrashDetail {
  enum Kind { frame, kernel, address };
  int kind = frame;  // a frame of the stack, the JIT kernel's name, or where the bad access was
  std::string text;
  auto fields() { return std::tie(kind, text); }
};

using Reply = std::variant<Loaded, Step, Chose, Done, Refused, CrashDetail, Created>;

// Another CPU for the library to see. It travels in the variable `cpuid_variable`, since the
// library may look at the CPU before main() starts.
struct CpuidTable {
  struct Leaf {
    static constexpr std::int64_t any_subleaf = -1;
    std::uint32_t leaf = 0;
    std::int64_t subleaf = any_subleaf;
    std::uint32_t eax = 0, ebx = 0, ecx = 0, edx = 0;
    auto fields() { return std::tie(leaf, subleaf, eax, ebx, ecx, edx); }
  };
  std::vector<Leaf> leaves;          // the first that matches counts; any other leaf is all zeros
  std::uint64_t xcr0 = 0;            // the registers that the system has enabled
  std::vector<std::uint64_t> sites;  // of the library's `cpuid` and `xgetbv`, from its base address
  auto fields() { return std::tie(leaves, xcr0, sites); }
};
inline constexpr auto cpuid_variable = "UPGATE_CPUID";
// The exit code of a worker whose library has run an instruction of that other CPU.
inline constexpr int foreign_instruction_exit = 86;

[[nodiscard]] std::string encode(CpuidTable table);
[[nodiscard]] std::optional<CpuidTable> decode_cpuid_table(std::string_view text);

[[nodiscard]] std::string encode(Request request);
[[nodiscard]] std::string encode(Reply reply);
// Empty if the line is not a valid message.
[[nodiscard]] std::optional<Request> decode_request(const std::string& line);
[[nodiscard]] std::optional<Reply> decode_reply(const std::string& line);

}  // namespace upgate::core::protocol
