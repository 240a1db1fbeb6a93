// A plugin for qemu-user that counts the guest's instructions. It is compiled at run time.
// kernels/worker/instructions.cpp asks for the count with a system call.
#include <unistd.h>

#include <cstddef>
#include <cstdint>

// qemu's package has no header, so this declares what is used of version 4 of its plugin API.
extern "C" {
struct Scoreboard;
struct TranslationBlock;
struct Counter {
  Scoreboard* board;
  std::size_t offset;
};
using Word = std::uint64_t;
using OnTranslation = void(Word plugin, TranslationBlock* block);
// Six more arguments follow, which may be left unread.
using OnSystemCall = void(Word plugin, unsigned cpu, std::int64_t number, Word first);

Scoreboard* qemu_plugin_scoreboard_new(std::size_t size);
Word qemu_plugin_u64_sum(Counter counter);
std::size_t qemu_plugin_tb_n_insns(const TranslationBlock* block);
void qemu_plugin_register_vcpu_tb_trans_cb(Word plugin, OnTranslation* callback);
void qemu_plugin_register_vcpu_syscall_cb(Word plugin, OnSystemCall* callback);
void qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(TranslationBlock* block, int operation,
                                                       Counter counter, Word operand);

extern const int qemu_plugin_version = 4;
}

namespace {

constexpr std::int64_t count_call = 0x5550;
constexpr int add = 0;
Counter counter;

void on_translation(Word /*plugin*/, TranslationBlock* block) {
  qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(block, add, counter,
                                                    qemu_plugin_tb_n_insns(block));
}

// The guest's descriptors are the emulator's own.
void on_system_call(Word /*plugin*/, unsigned /*cpu*/, std::int64_t number, Word descriptor) {
  if (number != count_call) return;
  const auto count = qemu_plugin_u64_sum(counter);
  [[maybe_unused]] const auto written = write(static_cast<int>(descriptor), &count, sizeof count);
}

}  // namespace

extern "C" int qemu_plugin_install(Word plugin) {
  counter = {qemu_plugin_scoreboard_new(sizeof(Word)), 0};
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
  qemu_plugin_register_vcpu_syscall_cb(plugin, on_system_call);
  return 0;
}
