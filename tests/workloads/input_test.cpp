#include "workloads/input.hpp"

#include "tests/support/common.hpp"

namespace upgate::test {
namespace {

template <class Unit>
std::string encoded_bytes(const std::basic_string<Unit>& text, bool is_big_endian) {
  std::string bytes;
  for (const std::uint32_t unit : text) {
    for (std::size_t index = 0; index < sizeof(Unit); ++index)
      bytes += static_cast<char>(unit >> 8 * (is_big_endian ? sizeof(Unit) - 1 - index : index));
  }
  return bytes;
}

std::string decoded_text(const std::string& bytes) {
  const TemporaryFolder folder;
  return workloads::Input(put(folder / "file", bytes)).text(1U << 20U).value_or("");
}

TEST(Encodings, AByteOrderMarkNamesThemAndACharacterMaySpanTwoChunks) {
  // The mark and these fill the first 64 KiB but for half of a surrogate pair.
  constexpr std::size_t filler = 32766;
  const auto expected = std::string(filler, 'x') + "🦄é\n";
  for (const bool is_big_endian : {false, true}) {
    EXPECT_EQ(decoded_text(
                  encoded_bytes(u"\uFEFF" + std::u16string(filler, 'x') + u"🦄é\n", is_big_endian)),
              expected);
    EXPECT_EQ(decoded_text(
                  encoded_bytes(U"\uFEFF" + std::u32string(filler, 'x') + U"🦄é\n", is_big_endian)),
              expected);
  }
}

TEST(Encodings, WhatIsNoCharacterIsReplacedAndTheRestIsRead) {
  EXPECT_EQ(
      decoded_text(encoded_bytes(std::u16string{0xFEFF, 'a', 0xD800, 'b', 0xDC00, 'c'}, false)),
      "a\uFFFDb\uFFFDc\n");
  EXPECT_EQ(decoded_text("\uFEFFx\xFFy"), "x\uFFFDy\n");
}

}  // namespace
}  // namespace upgate::test
