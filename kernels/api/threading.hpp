#pragma once
#include <string>

#include "kernels/api/library.hpp"

// Gives a threadpool or a TBB build the threads and the pinning that OpenMP takes from
// OMP_NUM_THREADS and OMP_PLACES.
namespace upgate::kernels {

struct Threading {
  std::string runtime;  // "omp", "tbb", "threadpool" or "sequential"
  int threads = 1;
};

// Call this once, before the library runs anything. `libraries` names the loaded runtimes' files.
Threading start_threads(const std::string& libraries);

// Prepares the calling thread, other than the first, for creating primitives.
void join_threading();

#ifdef UPGATE_HAS_dnnl_primitive_execute
// The calling thread's own stream. Like the engine, it is never destroyed.
dnnl_stream_t stream();
#endif

}  // namespace upgate::kernels
