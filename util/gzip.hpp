#pragma once
#include <string>
#include <string_view>

namespace upgate::util {

[[nodiscard]] std::string gzip(std::string_view bytes);
// What the data says of its size unpacked. Throws InputError if it is no gzip data.
[[nodiscard]] std::size_t size_unpacked(std::string_view packed);
// Never gives more than size_unpacked. Throws InputError if the data is damaged.
[[nodiscard]] std::string gunzip(std::string_view packed);

}  // namespace upgate::util
