#pragma once
#include <span>
#include <string>

#include "kernels/worker/buffer.hpp"

// Buffers that show where a kernel leaves them, whatever the heap looks like.
namespace upgate::kernels {

// It lies between pages that fault. It is aligned as frameworks align tensors, so up to 63 bytes
// behind it can be read, as they always can in a framework. Those bytes hold a canary.
Buffer allocate_guarded(const std::string& name, std::size_t bytes);

// Such as "it writes 4 bytes past the end of dst"; empty if all canaries are whole.
std::string damaged_canary();

// Such as "12 bytes past the end of src"; false if the address is near no guarded buffer. It
// allocates nothing.
bool describe_address(const void* address, std::span<char> text);

}  // namespace upgate::kernels
