#include "kernels/process/cpuid_trap.hpp"

#ifdef __x86_64__
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstddef>
#include <utility>

#include "core/protocol/worker.hpp"

// NOLINTBEGIN(performance-no-int-to-ptr): registers and the loader hold addresses as integers
namespace upgate::kernels {
namespace {
using core::protocol::CpuidTable;

// `cpuid` is 0F A2, `xgetbv` is 0F 01 D0, and the trap, `ud2`, is 0F 0B.
constexpr unsigned char escape_byte = 0x0F, cpuid_byte = 0xA2, xgetbv_byte = 0x01, trap_byte = 0x0B;
// The requests of arch_prctl that ask which registers the process may use, and ask for more.
constexpr int get_permission = 0x1022, request_permission = 0x1023;

struct Trap {
  unsigned char* code;
  bool is_cpuid;
};

// These are filled before the worker's constructors run, so none may have a constructor that runs.
constinit CpuidTable cpuid_table;
constinit std::vector<Trap> traps;
constinit std::atomic<int> answered_traps = 0;

greg_t* registers_in(void* context) { return static_cast<ucontext_t*>(context)->uc_mcontext.gregs; }

CpuidTable::Leaf leaf_for(std::uint32_t leaf, std::uint32_t subleaf) {
  const auto found = std::ranges::find_if(cpuid_table.leaves, [&](const CpuidTable::Leaf& each) {
    return each.leaf == leaf &&
           (each.subleaf == CpuidTable::Leaf::any_subleaf || std::cmp_equal(each.subleaf, subleaf));
  });
  return found == cpuid_table.leaves.end() ? CpuidTable::Leaf{} : *found;
}

void answer_permission(int /*signal*/, siginfo_t* /*info*/, void* context) {
  auto* registers = registers_in(context);
  if (registers[REG_RDI] == get_permission)
    *reinterpret_cast<std::uint64_t*>(registers[REG_RSI]) = cpuid_table.xcr0;
  registers[REG_RAX] = 0;
}

// The library uses AMX only once Linux has permitted it, which Linux cannot do on another CPU.
bool trap_permission_requests() {
  std::array<sock_filter, 7> filter{
      {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_arch_prctl, 0, 3),
       BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, get_permission, 2, 0),
       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, request_permission, 1, 0),
       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)}};
  const sock_fprog program{filter.size(), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO;
  sigaction(signal, &action, nullptr);
}

unsigned char* library_base() {
  ElfW(Addr) base = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* found) {
        const std::string_view path = object->dlpi_name;
        const auto name = path.substr(path.rfind('/') + 1);
        if (!name.starts_with("libdnnl.so") && !name.starts_with("libmkldnn.so")) return 0;
        *static_cast<ElfW(Addr)*>(found) = object->dlpi_addr;
        return 1;
      },
      &base);
  return reinterpret_cast<unsigned char*>(base);
}

bool protect(unsigned char* byte, int access) {
  constexpr std::uintptr_t page = 4096;
  return mprotect(byte - reinterpret_cast<std::uintptr_t>(byte) % page, page, access) == 0;
}

// Sets all traps or none, since a library that saw parts of two CPUs would mislead.
void set_traps(int /*count*/, char** /*arguments*/, char** variables) {
  const auto start = std::string(core::protocol::cpuid_variable) + '=';
  while (*variables != nullptr && !std::string_view(*variables).starts_with(start)) ++variables;
  if (*variables == nullptr) return;
  cpuid_table =
      core::protocol::decode_cpuid_table(*variables + start.size()).value_or(CpuidTable{});
  auto* base = library_base();
  if (base == nullptr || !trap_permission_requests()) return;
  std::vector<Trap> found;
  for (const auto site : cpuid_table.sites) {
    auto* code = base + site;
    if (code[0] != escape_byte || (code[1] != cpuid_byte && code[1] != xgetbv_byte) ||
        !protect(code + 1, PROT_READ | PROT_WRITE | PROT_EXEC))
      return;
    found.push_back({code, code[1] == cpuid_byte});
  }
  traps = std::move(found);
  for (const auto& trap : traps) trap.code[1] = trap_byte;
  for (const auto& trap : traps) protect(trap.code + 1, PROT_READ | PROT_EXEC);
  handle(SIGSYS, answer_permission);
  // The crash handler takes over in main().
  handle(SIGILL, [](int signal, siginfo_t* /*info*/, void* context) {
    if (!answer_trap(context)) (void)std::signal(signal, SIG_DFL);
  });
}

[[gnu::section(".preinit_array"), gnu::used]] constexpr auto before_all_constructors = set_traps;

}  // namespace

int cpuid_answers() { return answered_traps; }

bool answer_trap(void* context) {
  if (traps.empty()) return false;
  auto* registers = registers_in(context);
  const auto* code = reinterpret_cast<const unsigned char*>(registers[REG_RIP]);
  const auto trap = std::ranges::find(traps, code, &Trap::code);
  if (trap == traps.end()) {
    // The library's own `ud2` is a crash on any CPU.
    if (code[0] == escape_byte && code[1] == trap_byte) return false;
    _exit(core::protocol::foreign_instruction_exit);
  }
  ++answered_traps;
  if (trap->is_cpuid) {
    const auto leaf = leaf_for(registers[REG_RAX], registers[REG_RCX]);
    registers[REG_RAX] = leaf.eax;
    registers[REG_RBX] = leaf.ebx;
    registers[REG_RCX] = leaf.ecx;
    registers[REG_RDX] = leaf.edx;
  } else {
    registers[REG_RAX] = static_cast<std::uint32_t>(cpuid_table.xcr0);
    registers[REG_RDX] = static_cast<std::uint32_t>(cpuid_table.xcr0 >> 32U);
  }
  registers[REG_RIP] += trap->is_cpuid ? 2 : 3;
  return true;
}

}  // namespace upgate::kernels
// NOLINTEND(performance-no-int-to-ptr)

#else

namespace upgate::kernels {

int cpuid_answers() { return 0; }

bool answer_trap(void* /*context*/) { return false; }

}  // namespace upgate::kernels

#endif
