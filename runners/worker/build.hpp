#pragma once
#include "installs/install.hpp"
#include "runners/worker/toolchain.hpp"
#include "system/sandbox.hpp"

// Compiles the worker in kernels/ against an install.
namespace upgate::runners {

// Returns the worker program. It is compiled once, against the install's own headers, and
// kept in the install's folder. Throws BuildError if it does not compile against them, InputError
// if their API is too old, and std::runtime_error if the compiler or Google Benchmark is missing.
// The sandbox must show the install.
[[nodiscard]] fs::path build_worker(const installs::Install& install, const installs::Cache& cache,
                                    util::Progress& progress,
                                    const Toolchain& toolchain = toolchain_for({}),
                                    std::optional<system::Sandbox> sandbox = {});

}  // namespace upgate::runners
