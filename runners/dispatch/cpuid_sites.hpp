#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

// Finds where an x86-64 library asks which CPU it runs on.
namespace upgate::runners {

// The addresses of the `cpuid` and `xgetbv` instructions in this ELF file. Empty if there are none,
// or if the file has no table of its functions, without which they cannot be told from other bytes.
[[nodiscard]] std::vector<std::uint64_t> cpuid_sites(std::string_view file);

}  // namespace upgate::runners
