#include "runners/dispatch/cpuid_sites.hpp"

#include <Zydis/Zydis.h>
#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <stdexcept>

namespace upgate::runners {
namespace {

// Throws std::out_of_range, since the file may be anything.
template <class Value>
Value value_at(std::string_view bytes, std::size_t offset) {
  Value value{};
  if (bytes.substr(offset).copy(reinterpret_cast<char*>(&value), sizeof value) < sizeof value)
    throw std::out_of_range("the file is cut short");
  return value;
}

// The first address of each function, in order, from the search table in .eh_frame_hdr.
std::vector<std::uint64_t> function_starts(std::string_view file, const Elf64_Phdr& segment) {
  struct Head {
    std::array<unsigned char, 4> encodings;
    std::int32_t frames;
    std::uint32_t count;
  };
  struct Entry {
    std::int32_t start, frame;
  };
  // Version 1, with 32-bit offsets from the table: what every linker writes.
  constexpr std::array<unsigned char, 4> usual_encodings{1, 0x1B, 0x03, 0x3B};
  const auto table = file.substr(segment.p_offset, segment.p_filesz);
  const auto head = value_at<Head>(table, 0);
  std::vector<std::uint64_t> starts;
  for (std::size_t index = 0; head.encodings == usual_encodings && index < head.count; ++index)
    starts.push_back(segment.p_vaddr +
                     value_at<Entry>(table, sizeof head + index * sizeof(Entry)).start);
  return starts;
}

// The same bytes also occur inside other instructions, so each function that has them is decoded.
void add_sites(std::string_view code, std::uint64_t address,
               const std::vector<std::uint64_t>& starts, std::set<std::uint64_t>& sites) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  for (const std::string_view bytes : {"\x0F\xA2", "\x0F\x01\xD0"}) {
    const auto find = [&](std::size_t from) {
      const auto* found =
          memmem(code.data() + from, code.size() - from, bytes.data(), bytes.size());
      return found == nullptr
                 ? code.size()
                 : static_cast<std::size_t>(static_cast<const char*>(found) - code.data());
    };
    std::size_t decoded = 0;
    for (auto at = find(0); at < code.size(); at = find(at + 1)) {
      const auto next = std::ranges::upper_bound(starts, address + at);
      if (next == starts.begin() || next[-1] < address) continue;
      decoded = std::max<std::size_t>(decoded, next[-1] - address);
      for (ZydisDecodedInstruction instruction;
           decoded < at &&
           ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, nullptr, &code[decoded],
                                                      code.size() - decoded, &instruction));)
        decoded += instruction.length;
      if (decoded == at) sites.insert(address + at);
    }
  }
}

}  // namespace

std::vector<std::uint64_t> cpuid_sites(std::string_view file) try {
  const auto header = value_at<Elf64_Ehdr>(file, 0);
  std::vector<std::uint64_t> starts;
  for (std::size_t index = 0; index < header.e_phnum; ++index) {
    const auto segment = value_at<Elf64_Phdr>(file, header.e_phoff + index * sizeof(Elf64_Phdr));
    if (segment.p_type == PT_GNU_EH_FRAME) starts = function_starts(file, segment);
  }
  std::set<std::uint64_t> sites;
  for (std::size_t index = 0; index < header.e_shnum; ++index) {
    const auto section = value_at<Elf64_Shdr>(file, header.e_shoff + index * sizeof(Elf64_Shdr));
    if ((section.sh_flags & SHF_EXECINSTR) != 0)
      add_sites(file.substr(section.sh_offset, section.sh_size), section.sh_addr, starts, sites);
  }
  return {sites.begin(), sites.end()};
} catch (const std::out_of_range&) {
  return {};
}

}  // namespace upgate::runners
