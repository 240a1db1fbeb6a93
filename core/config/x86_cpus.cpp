#include "core/config/x86_cpus.hpp"

#include "util/ranges.hpp"
#include "util/text.hpp"

namespace upgate::core {
namespace {

// Cores and caches are those of the vendors' product specifications and optimisation manuals. Only
// features that bear on computing are listed.
// clang-format off
constexpr auto known_x86_cpus = std::to_array<X86Cpu>({
  // AMD? family model cores threads     L1         L2             L3
  {"haswell", "Intel Xeon E5-2699 v3",
   false, 0x06, 0x3F,  18, 2, {{{32,  8}, { 256,  8},    { 46080, 20,  18}}}, "",
   "cmov mmx sse sse2 ht pni pclmulqdq ssse3 fma sse4_1 sse4_2 movbe popcnt aes xsave osxsave avx "
   "f16c bmi1 avx2 bmi2 abm lm"},
  {"skylake", "Intel Xeon Platinum 8180",
   false, 0x06, 0x55,  28, 2, {{{32,  8}, {1024, 16},    { 39424, 11,  28}}}, "haswell",
   "3dnowprefetch avx512f avx512dq avx512cd avx512bw avx512vl"},
  {"cascade-lake", "Intel Xeon Platinum 8280",
   false, 0x06, 0x55,  28, 2, {{{32,  8}, {1024, 16},    { 39424, 11,  28}}}, "skylake",
   "avx512_vnni"},
  {"icelake", "Intel Xeon Platinum 8380",
   false, 0x06, 0x6A,  40, 2, {{{48, 12}, {1280, 20},    { 61440, 12,  40}}}, "cascade-lake",
   "avx512ifma avx512vbmi avx512_vbmi2 avx512_bitalg avx512_vpopcntdq gfni", true},
  {"sapphire-rapids", "Intel Xeon Platinum 8480+",
   false, 0x06, 0x8F,  56, 2, {{{48, 12}, {2048, 16},    {107520, 15,  56}}}, "icelake",
   "avx_vnni avx512_bf16 avx512_fp16 amx_tile amx_int8 amx_bf16", true},
  {"granite-rapids", "Intel Xeon 6980P",
   false, 0x06, 0xAD, 128, 2, {{{48, 12}, {2048, 16},    {516096, 16, 128}}}, "sapphire-rapids",
   "amx_fp16 prefetchi avx10", true},
  {"sierra-forest", "Intel Xeon 6780E",
   false, 0x06, 0xAF, 144, 1, {{{32,  8}, {4096, 16, 4}, {110592, 12, 144}}}, "haswell",
   "3dnowprefetch gfni avx_vnni avx_ifma avx_vnni_int8 avx_ne_convert"},
  {"zen1", "AMD EPYC 7601",
   true,  0x17, 0x01,  32, 2, {{{32,  8}, { 512,  8},    {  8192, 16,   4}}}, "haswell",
   "3dnowprefetch sse4a topoext"},
  {"zen3", "AMD EPYC 7763",
   true,  0x19, 0x01,  64, 2, {{{32,  8}, { 512,  8},    { 32768, 16,   8}}}, "zen1", "", true},
  {"zen4", "AMD EPYC 9654",
   true,  0x19, 0x11,  96, 2, {{{32,  8}, {1024,  8},    { 32768, 16,   8}}}, "zen3",
   "avx512f avx512dq avx512cd avx512bw avx512vl avx512_vnni avx512ifma avx512vbmi avx512_vbmi2 "
   "avx512_bitalg avx512_vpopcntdq gfni avx512_bf16", true},
  {"zen5", "AMD EPYC 9755",
   true,  0x1A, 0x02, 128, 2, {{{48, 12}, {1024, 16},    { 32768, 16,   8}}}, "zen4",
   "avx_vnni avx512_vp2intersect"}});
// clang-format on

}  // namespace

std::span<const X86Cpu> x86_cpus() { return known_x86_cpus; }

const X86Cpu* find_x86_cpu(std::string_view name) {
  return util::find(known_x86_cpus, name, &X86Cpu::name);
}

bool has_feature(const X86Cpu& cpu, std::string_view feature) {
  for (const auto* each = &cpu; each != nullptr; each = find_x86_cpu(each->follows)) {
    if (util::is_listed(feature, each->features)) return true;
  }
  return false;
}

}  // namespace upgate::core
