#pragma once
#include <span>
#include <string>

#include "kernels/process/buffer.hpp"

// Buffers that reveal an access out of bounds, whatever the layout of the heap.
namespace upgate::kernels {

// The buffer lies between pages that fault. It is aligned as frameworks align tensors, so up to 63
// bytes after its end are readable, as in a framework. Those bytes hold a canary.
Buffer allocate_guarded(const std::string& name, std::size_t bytes);

// Such as "it writes 4 bytes past the end of dst"; empty if all canaries are intact.
std::string damaged_canary();

// Writes a text such as "12 bytes past the end of src". Returns false if the address is near no
// guarded buffer. Allocates nothing.
bool describe_address(const void* address, std::span<char> text);

}  // namespace upgate::kernels
