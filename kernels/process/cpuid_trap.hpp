#pragma once

// Makes the library see the CPU of a protocol::CpuidTable, if the worker's environment has one.
// Before the library's constructors run, its `cpuid` and `xgetbv` instructions are replaced by
// traps, in this process's memory only.
namespace upgate::kernels {

// How many such instructions have been answered; 0 if the traps could not be set.
int cpuid_answers();

// Call it first in a handler of SIGILL. True if the signal was a trap, and the handler must return.
// Exits if the library has run an instruction that only the table's CPU has.
bool answer_trap(void* context);

}  // namespace upgate::kernels
