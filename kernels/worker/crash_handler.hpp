#pragma once

// What the worker says as it dies.
namespace upgate::kernels {

// From here on, a fatal signal or SIGQUIT first sends protocol::Trail messages on the channel.
void leave_trail_on(int channel);

// Takes over the file in which oneDNN names its JIT kernels, if it has made one by now, so that
// none stays behind in /tmp. It also loads what a backtrace needs, while that is still safe.
void prepare_trail();

}  // namespace upgate::kernels
