#include "core/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <boost/endian/conversion.hpp>
#include <new>

#include "core/error.hpp"

namespace upgate::core {
namespace {

constexpr int gzip_window = MAX_WBITS + 16, usual_memory_level = 8;

void point(z_stream& stream, std::string_view from, std::string& to) {
  stream.next_in = reinterpret_cast<const Bytef*>(from.data());
  stream.avail_in = from.size();
  stream.next_out = reinterpret_cast<Bytef*>(to.data());
  stream.avail_out = to.size();
}

}  // namespace

std::string gzip(std::string_view bytes) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, usual_memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  point(stream, bytes, packed);
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::size_t size_unpacked(std::string_view packed) {
  constexpr std::size_t least = 18;
  if (packed.size() < least || !packed.starts_with("\x1f\x8b"))
    throw InputError("it is no gzip data");
  return boost::endian::load_little_u32(reinterpret_cast<const Bytef*>(packed.end() - 4));
}

std::string gunzip(std::string_view packed) {
  std::string bytes(size_unpacked(packed), '\0');
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window) != Z_OK) throw std::bad_alloc();
  point(stream, packed, bytes);
  const bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0;
  inflateEnd(&stream);
  if (!is_whole) throw InputError("its gzip data is damaged");
  return bytes;
}

}  // namespace upgate::core
