#pragma once

// Reports the backtrace, the JIT kernel and the bad address of a crash to the runner.
namespace upgate::kernels {

// From here on, a fatal signal or SIGQUIT first sends protocol::CrashDetail messages on the
// channel.
void install_crash_handler(int channel);

// Opens and unlinks the file in which oneDNN names its JIT kernels, if it exists yet, so that no
// file stays behind in /tmp. Also loads the code for backtraces, which is not safe during a crash.
void prepare_crash_handler();

}  // namespace upgate::kernels
