// Real libraries, made to see another CPU.
#ifdef __x86_64__
#include <cpuid.h>

#include "runners/compare/contenders.hpp"
#include "runners/compare/passes.hpp"
#include "runners/dispatch/cpuid_sites.hpp"
#include "runners/dispatch/cpuid_table.hpp"
#include "tests/support/debian.hpp"
#include "workloads/builtin/catalog.hpp"

namespace upgate::test {
namespace {
using core::protocol::CpuidTable;

TEST(CpuidSites, OnlyWholeInstructionsAreFoundAndADamagedFileHasNone) {
  const TemporaryFolder folder;
  put(folder / "ask.s", R"(
    .text
    .cfi_startproc
    movl $0xA20F, %eax
    cpuid
    movl $0xD0010F, %ecx
    xgetbv
    ret
    .cfi_endproc
)");
  system::run_checked({{system::find_debian_tool("c++", "g++"), "-shared", "-nostdlib",
                        "-Wl,-Ttext=0x5000", folder / "ask.s", "-o", folder / "ask.so"}});
  const auto file = system::read_file(folder / "ask.so");
  EXPECT_THAT(runners::cpuid_sites(file), ElementsAre(0x5005, 0x500C));
  for (const std::size_t size : {std::size_t{0}, std::size_t{100}, file.size() / 2})
    EXPECT_THAT(runners::cpuid_sites(file.substr(0, size)), IsEmpty());
}

class OtherCpus : public WithApt {
 protected:
  static runners::Contenders contenders_with(const std::string& isa) {
    util::Progress quiet;
    return {{.specs = {core::parse_spec("debian:bookworm"), core::parse_spec("debian:trixie")},
             .threads = 2,
             .isa = isa},
            installs::Cache(shared_cache()),
            quiet};
  }

  // The cases of the suite for which the library creates something else once it sees the table.
  static Strings changed_by(const CpuidTable& table, runners::Worker real, runners::Worker plain,
                            bool with_scratchpad) {
    real.only_creates = true;
    const auto suite = workloads::load("kernels").cases;
    const auto created = runners::check_each(
        {runners::without_cache(real), runners::on_cpu(std::move(plain), table, 2)}, suite, 2);
    Strings changed;
    std::size_t optimised = 0;
    for (std::size_t index = 0; const auto& [before, after] : created) {
      optimised += after.implementation.find("avx") != std::string::npos ? 1 : 0;
      if (before.status != after.status || before.implementation != after.implementation ||
          (with_scratchpad && before.scratchpad != after.scratchpad))
        changed.push_back(suite[index].id + " " + before.implementation + " " +
                          after.implementation);
      ++index;
    }
    EXPECT_GT(optimised, suite.size() / 4);
    return changed;
  }

  static CpuidTable table_of_host() {
    CpuidTable table;
    for (const unsigned first : {0U, 0x80000000U}) {
      for (unsigned leaf = first; leaf <= __get_cpuid_max(first, nullptr); ++leaf) {
        for (const int subleaf : {1, 2, 3, 4, -1}) {
          auto& each = table.leaves.emplace_back(CpuidTable::Leaf{leaf, subleaf});
          __cpuid_count(leaf, std::max(subleaf, 0), each.eax, each.ebx, each.ecx, each.edx);
        }
      }
    }
    unsigned low = 0;
    asm("xgetbv" : "=a"(low) : "c"(0) : "edx");
    table.xcr0 = low;
    return table;
  }
};

TEST_F(OtherCpus, PretendingToBeTheHostChangesNoImplementationOrScratchpadOfTheSuite) {
  const auto contenders = contenders_with("");
  const auto& worker = contenders.workers().candidate;
  EXPECT_THAT(changed_by(table_of_host(), worker, worker, true), IsEmpty());
}

TEST_F(OtherCpus, AHaswellPicksWhatACapOfAvx2Does) {
  const auto contenders = contenders_with("avx2");
  if (const auto& obstacle = contenders.obstacle()) GTEST_SKIP() << obstacle->reason;
  auto uncapped = contenders.workers().candidate;
  uncapped.isa.clear();
  EXPECT_THAT(changed_by(runners::cpuid_table_of(*core::find_x86_cpu("haswell")),
                         contenders.workers().candidate, uncapped, false),
              IsEmpty());
}

TEST_F(OtherCpus, EachHasItsInstructionSet) {
  const auto contenders = contenders_with("");
  Strings isas;
  for (const auto& cpu : core::x86_cpus()) {
    const runners::Launch launch(
        runners::on_cpu(contenders.workers().candidate, runners::cpuid_table_of(cpu), 1));
    isas.push_back(std::string(cpu.name) + " " + launch.loaded().isa);
  }
  EXPECT_THAT(
      isas,
      ElementsAre("haswell avx2", "skylake avx512_core", "cascade-lake avx512_core_vnni",
                  "icelake avx512_core_vnni", "sapphire-rapids avx512_core_amx",
                  "granite-rapids avx512_core_amx_fp16", "sierra-forest avx2_vnni_2", "zen1 avx2",
                  "zen3 avx2", "zen4 avx512_core_bf16", "zen5 avx512_core_bf16"));
}

TEST(CpuidTables, EachCacheIsAWholeNumberOfSetsOfItsStatedSize) {
  for (const auto& cpu : core::x86_cpus()) {
    std::vector<std::uint32_t> sizes;
    for (const auto& [leaf, subleaf, eax, ebx, ecx, edx] : runners::cpuid_table_of(cpu).leaves) {
      if ((leaf == 4 || leaf == 0x8000001D) && subleaf != 1)
        sizes.push_back(((ebx >> 22U) + 1) * ((ebx & 0xFFFU) + 1) * (ecx + 1) / 1024);
    }
    const auto& [first, second, third] = cpu.caches;
    EXPECT_THAT(sizes, ElementsAre(first.kibibytes, second.kibibytes, third.kibibytes)) << cpu.name;
  }
}

}  // namespace
}  // namespace upgate::test
#endif
