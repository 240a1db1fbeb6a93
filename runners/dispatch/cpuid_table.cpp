// The leaves and bits are those of CPUID in Intel's Software Developer's Manual, volume 2, and in
// AMD's Architecture Programmer's Manual, volume 3.
#include "runners/dispatch/cpuid_table.hpp"

#include <fmt/core.h>

#include <bit>

#include "runners/dispatch/cpuid_sites.hpp"
#include "system/files.hpp"
#include "util/text.hpp"

namespace upgate::runners {
namespace {
using Leaf = core::protocol::CpuidTable::Leaf;
using Word = std::uint32_t;

constexpr Word first_extended = 0x80000000, amd_caches = 0x8000001D;
constexpr auto any_subleaf = Leaf::any_subleaf;

// `bits` pairs each feature with its bit, as in "fma 12 avx 28".
Word feature_bits(const core::X86Cpu& cpu, std::string_view bits) {
  const auto words = util::words(bits);
  Word value = 0;
  for (std::size_t index = 0; index < words.size(); index += 2) {
    if (has_feature(cpu, words[index])) value |= Word{1} << std::stoul(words[index + 1]);
  }
  return value;
}

Leaf vendor_leaf(const core::X86Cpu& cpu, Word leaf, Word highest) {
  std::array<Word, 3> name{};
  std::string_view(cpu.is_amd ? "AuthenticAMD" : "GenuineIntel")
      .copy(reinterpret_cast<char*>(name.data()), sizeof name);
  return {leaf, any_subleaf, highest, name[0], name[2], name[1]};
}

Word signature_of(const core::X86Cpu& cpu) {
  const Word family = std::min(cpu.family, 0xF);
  const Word model = cpu.model;
  return (cpu.family - family) << 20U | (model >> 4U) << 16U | family << 8U | (model & 0xFU) << 4U;
}

std::vector<Leaf> feature_leaves(const core::X86Cpu& cpu) {
  const auto bits = std::bind_front(feature_bits, std::cref(cpu));
  const Word threads = std::min(cpu.cores * cpu.threads_of_a_core, 255);
  std::vector<Leaf> leaves{
      vendor_leaf(cpu, 0, cpu.is_amd ? 0x10 : 0x24),
      {1, any_subleaf, signature_of(cpu), threads << 16U,
       bits("pni 0 pclmulqdq 1 ssse3 9 fma 12 sse4_1 19 sse4_2 20 movbe 22 popcnt 23 aes 25 "
            "xsave 26 osxsave 27 avx 28 f16c 29"),
       bits("cmov 15 mmx 23 sse 25 sse2 26 ht 28")},
      {7, 0, 1,
       bits("bmi1 3 avx2 5 bmi2 8 avx512f 16 avx512dq 17 avx512ifma 21 avx512cd 28 avx512bw 30 "
            "avx512vl 31"),
       bits("avx512vbmi 1 avx512_vbmi2 6 gfni 8 avx512_vnni 11 avx512_bitalg 12 "
            "avx512_vpopcntdq 14"),
       bits("avx512_vp2intersect 8 amx_bf16 22 avx512_fp16 23 amx_tile 24 amx_int8 25")},
      {7, 1, bits("avx_vnni 4 avx512_bf16 5 amx_fp16 21 avx_ifma 23"), 0, 0,
       bits("avx_vnni_int8 4 avx_ne_convert 5 prefetchi 14 avx10 19")},
      vendor_leaf(cpu, first_extended, cpu.is_amd ? amd_caches : first_extended + 8),
      {first_extended + 1, any_subleaf, 0, 0, bits("abm 5 sse4a 6 3dnowprefetch 8 topoext 22"),
       bits("lm 29")}};
  // One palette: 8 tiles, each of 16 rows of 64 bytes.
  if (has_feature(cpu, "amx_tile"))
    util::append(leaves, {Leaf{0x1D, 0, 1}, Leaf{0x1D, 1, 0x04002000, 0x00080040, 16}});
  // AVX10.1, in all three vector lengths.
  if (has_feature(cpu, "avx10")) leaves.push_back({0x24, 0, 0, 0x70001});
  return leaves;
}

std::vector<Leaf> topology_leaves(const core::X86Cpu& cpu) {
  const auto level = [](Word number, Word threads) {
    return Leaf{0xB, number, static_cast<Word>(std::bit_width(threads - 1)), threads,
                (number + 1) << 8U | number};
  };
  return {level(0, cpu.threads_of_a_core), level(1, cpu.cores * cpu.threads_of_a_core)};
}

// Real CPUs list the instruction cache second, and oneDNN counts on that.
std::vector<Leaf> cache_leaves(const core::X86Cpu& cpu) {
  constexpr Word for_data = 1, for_code = 2, unified = 3, line = 64;
  constexpr core::X86Cpu::Cache code_cache{32, 8};
  std::vector<Leaf> leaves;
  const auto add = [&](Word type, Word level, const core::X86Cpu::Cache& cache) {
    const Word sharing = cache.cores * cpu.threads_of_a_core;
    const Word ways = cache.ways;
    leaves.push_back({cpu.is_amd ? amd_caches : 4, std::ssize(leaves),
                      (sharing - 1) << 14U | level << 5U | type, (ways - 1) << 22U | (line - 1),
                      cache.kibibytes * 1024 / line / ways - 1});
  };
  add(for_data, 1, cpu.caches[0]);
  add(for_code, 1, code_cache);
  add(unified, 2, cpu.caches[1]);
  add(unified, 3, cpu.caches[2]);
  return leaves;
}

}  // namespace

core::protocol::CpuidTable cpuid_table_of(const core::X86Cpu& cpu) {
  constexpr std::uint64_t up_to_avx = 0x7, avx512 = 0xE0, amx = 0x60000;
  core::protocol::CpuidTable table{.leaves = feature_leaves(cpu),
                                   .xcr0 = up_to_avx | (has_feature(cpu, "avx512f") ? avx512 : 0) |
                                           (has_feature(cpu, "amx_tile") ? amx : 0)};
  util::append(table.leaves, topology_leaves(cpu));
  util::append(table.leaves, cache_leaves(cpu));
  return table;
}

Worker on_cpu(Worker worker, core::protocol::CpuidTable table, int threads) {
  table.sites = cpuid_sites(system::read_file(worker.library));
  worker.command.environment[core::protocol::cpuid_variable] = encode(std::move(table));
  worker.only_creates = true;
  return sharing_cpus(without_cache(std::move(worker)), threads);
}

std::string why_not_on_cpu(Which which, const core::protocol::Loaded& loaded) {
  if (loaded.cpuid_answers > 0) return {};
  return fmt::format(
      "the {} cannot be made to see another CPU: its `cpuid` instructions were not found, or this "
      "system does not let them be trapped",
      name_of(which));
}

}  // namespace upgate::runners
