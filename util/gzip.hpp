#pragma once
#include <string>
#include <string_view>

// Packs and unpacks gzip data in memory.
namespace upgate::util {

[[nodiscard]] std::string gzip(std::string_view bytes);
// The unpacked size that the data declares. Throws InputError if it is not gzip data.
[[nodiscard]] std::size_t size_unpacked(std::string_view packed);
// Never gives more than size_unpacked. Throws InputError if the data is damaged.
[[nodiscard]] std::string gunzip(std::string_view packed);

}  // namespace upgate::util
