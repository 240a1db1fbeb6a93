#pragma once
#include "core/config/x86_cpus.hpp"
#include "runners/worker/launch.hpp"

// Describes a CPU to a worker's library, as that CPU's own `cpuid` would.
namespace upgate::runners {

// Without sites.
[[nodiscard]] core::protocol::CpuidTable cpuid_table_of(const core::X86Cpu& cpu);

// The worker with a library that sees the table's CPU, and plans for that many threads.
[[nodiscard]] Worker on_cpu(Worker worker, core::protocol::CpuidTable table, int threads);

// Why a worker from on_cpu() would show this machine's dispatch; empty if it shows the table's.
[[nodiscard]] std::string why_not_on_cpu(Which which, const core::protocol::Loaded& loaded);

}  // namespace upgate::runners
