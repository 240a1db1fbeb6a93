#include "util/gzip.hpp"

#include <libdeflate.h>

#include <boost/endian/conversion.hpp>
#include <memory>
#include <new>

#include "util/error.hpp"

// libdeflate unpacks a report in half of zlib's time, which pages wait for. It cannot stream, so
// workloads/input.cpp uses zlib.
namespace upgate::util {

std::string gzip(std::string_view bytes) {
  constexpr int usual_level = 6;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> packer(
      libdeflate_alloc_compressor(usual_level), libdeflate_free_compressor);
  if (!packer) throw std::bad_alloc();
  std::string packed(libdeflate_gzip_compress_bound(packer.get(), bytes.size()), '\0');
  packed.resize(libdeflate_gzip_compress(packer.get(), bytes.data(), bytes.size(), packed.data(),
                                         packed.size()));
  return packed;
}

std::size_t size_unpacked(std::string_view packed) {
  constexpr std::size_t least = 18;
  if (packed.size() < least || !packed.starts_with("\x1f\x8b"))
    throw InputError("it is no gzip data");
  return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(packed.end() - 4));
}

std::string gunzip(std::string_view packed) {
  // With this much spare capacity, simdjson can parse a report without copying it.
  constexpr std::size_t room = 64;
  const auto size = size_unpacked(packed);
  std::string bytes(size + room, '\0');
  bytes.resize(size);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> unpacker(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!unpacker) throw std::bad_alloc();
  std::size_t taken = 0;
  if (libdeflate_gzip_decompress_ex(unpacker.get(), packed.data(), packed.size(), bytes.data(),
                                    size, &taken, nullptr) != LIBDEFLATE_SUCCESS ||
      taken != packed.size())
    throw InputError("its gzip data is damaged");
  return bytes;
}

}  // namespace upgate::util
