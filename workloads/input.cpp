#include "workloads/input.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "util/error.hpp"

namespace upgate::workloads {
namespace {

constexpr unsigned chunk_size = 1 << 16;

struct Packing {
  std::size_t offset;
  std::string_view magic, name, unpacker;
};

constexpr std::array<Packing, 7> packings{
    {{0, "PK\x03\x04", "a zip archive", "unzip"},
     {0, "7z\xBC\xAF\x27\x1C", "a 7z archive", "7z x"},
     {0, "\xFD\x37\x7A\x58\x5A", "compressed with xz", "xz -dk"},
     {0, "\x28\xB5\x2F\xFD", "compressed with zstd", "zstd -d"},
     {0, "\x04\x22\x4D\x18", "compressed with lz4", "lz4 -d"},
     {4, "1AY&SY", "compressed with bzip2", "bzip2 -dk"},
     {256, {"\0ustar", 6}, "a tar archive", "tar -xf"}}};

struct Encoding {
  std::string_view byte_order_mark;
  const char* name;
  std::size_t unit_size;
};

// UTF-32LE comes first, since its mark starts with the mark of UTF-16LE.
constexpr std::array<Encoding, 5> encodings{{{{"\xFF\xFE\0\0", 4}, "UTF-32LE", 4},
                                             {{"\0\0\xFE\xFF", 4}, "UTF-32BE", 4},
                                             {"\xFF\xFE", "UTF-16LE", 2},
                                             {"\xFE\xFF", "UTF-16BE", 2},
                                             {"\xEF\xBB\xBF", "UTF-8", 1}}};

}  // namespace

struct Input::Stream {
  std::string name;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file{nullptr, gzclose};
  std::vector<char> chunk = std::vector<char>(chunk_size);
  std::unique_ptr<void, decltype(&iconv_close)> converter{nullptr, iconv_close};
  std::size_t unit_size = 1;
  std::string undecoded, decoded;  // a chunk may end inside a character
  int state = Z_OK;

  [[noreturn]] void refuse(std::string_view cause) const {
    throw util::InputError("cannot read '{}': {}.", name, cause);
  }

  std::string_view read() {
    const int count = gzread(file.get(), chunk.data(), chunk_size);
    gzerror(file.get(), &state);
    if (count < 0) refuse(state == Z_ERRNO ? std::strerror(errno) : "its gzip data is damaged");
    return {chunk.data(), static_cast<std::size_t>(count)};
  }

  // Text without a byte order mark is taken as UTF-8.
  std::string_view begin_text(std::string_view raw) {
    for (const auto& [mark, encoding, size] : encodings) {
      if (!raw.starts_with(mark)) continue;
      auto* opened = iconv_open("UTF-8", encoding);
      if (reinterpret_cast<std::intptr_t>(opened) == -1)
        refuse(fmt::format("this system cannot convert {}. Save it as UTF-8", encoding));
      converter.reset(opened);
      unit_size = size;
      return decode(raw.substr(mark.size()));
    }
    return raw;
  }

  // An invalid code unit becomes U+FFFD.
  std::string_view decode(std::string_view raw) {
    if (!converter) return raw;
    constexpr std::string_view replacement = "\xEF\xBF\xBD";
    auto left = undecoded.append(raw).size();
    auto room = left * replacement.size();
    decoded.resize(room);
    auto* from = undecoded.data();
    auto* to = decoded.data();
    while (iconv(converter.get(), &from, &left, &to, &room) != 0 && errno == EILSEQ) {
      from += unit_size;
      left -= unit_size;
      to = std::ranges::copy(replacement, to).out;
      room -= replacement.size();
    }
    undecoded.erase(0, undecoded.size() - left);
    return {decoded.data(), to};
  }
};

Input::Input(const std::string& file) : stream_(std::make_unique<Stream>(file)) {
  stream_->file.reset(file == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(file.c_str(), "rbe"));
  if (!stream_->file) stream_->refuse(std::strerror(errno));
  rest_ = stream_->read();
  for (const auto& [offset, magic, name, unpacker] : packings) {
    if (rest_.size() > offset && rest_.substr(offset).starts_with(magic))
      stream_->refuse(fmt::format(
          "it is {}. Unpack it with '{}', and give the file that it holds, plain or gzipped", name,
          unpacker));
  }
}

Input::~Input() = default;

std::string_view Input::bytes() {
  return rest_.empty() ? stream_->read() : std::exchange(rest_, {});
}

std::optional<std::string_view> Input::line() {
  if (!std::exchange(is_text_, true)) rest_ = stream_->begin_text(rest_);
  joined_.clear();
  is_mid_line_ = false;
  while (joined_.size() < longest_line) {
    if (const auto end = rest_.find('\n'); end != std::string_view::npos) {
      const auto last = rest_.substr(0, end);
      rest_.remove_prefix(end + 1);
      return joined_.empty() ? last : joined_.append(last);
    }
    joined_ += rest_;
    const auto raw = stream_->read();
    rest_ = stream_->decode(raw);
    if (raw.empty()) break;
  }
  if (joined_.empty()) return std::nullopt;
  is_mid_line_ = joined_.size() >= longest_line;
  return joined_;
}

std::optional<std::string> Input::text(std::size_t most) {
  std::string all;
  while (const auto next = line()) {
    if (all.size() + next->size() > most) return std::nullopt;
    all.append(*next) += '\n';
  }
  return all;
}

bool Input::is_cut_short() const { return stream_->state == Z_BUF_ERROR; }

}  // namespace upgate::workloads
