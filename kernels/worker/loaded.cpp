#include <sys/prctl.h>

#include <cstring>

#include "kernels/api/library.hpp"
#include "kernels/api/threading.hpp"
#include "kernels/process/cpuid_trap.hpp"
#include "kernels/process/libraries.hpp"
#include "kernels/worker/requests.hpp"

UPGATE_MAY_LACK(get_effective_cpu_isa)
UPGATE_MAY_LACK(set_max_cpu_isa)

namespace upgate::kernels {
namespace {

#ifdef __aarch64__

// The library names only x86 ISAs, and on AArch64 their numbers mean something else.
void cap_isa(const std::string& wanted, core::protocol::Loaded& loaded) {
  const int vector = prctl(PR_SVE_GET_VL);
  loaded.isa = vector < 0 ? "asimd" : "sve_" + std::to_string(8 * (vector & PR_SVE_VL_LEN_MASK));
  loaded.isas = {loaded.isa};
  loaded.isa_as_asked = wanted.empty() || wanted == loaded.isa;
}

#else

// For versions that take a cap, but cannot report the ISA in effect.
bool cpu_has([[maybe_unused]] const std::string& isa) {
#ifdef __x86_64__
  if (isa == "avx512_core_bf16") return __builtin_cpu_supports("avx512bf16");
  if (isa == "avx512_core_vnni") return __builtin_cpu_supports("avx512vnni");
  if (isa == "avx512_core") return __builtin_cpu_supports("avx512bw");
  if (isa == "avx2") return __builtin_cpu_supports("avx2");
  if (isa == "avx") return __builtin_cpu_supports("avx");
#endif
  return isa == "sse41";
}

// This is a template because a version without the function lacks the type Isa too.
template <class Isa>
dnnl_status_t set_cap(dnnl_status_t (*set)(Isa), std::int64_t value) {
  return set(static_cast<Isa>(value));
}

[[maybe_unused]] dnnl_status_t set_cap(Absent set, std::int64_t /*value*/) { set.refuse(); }

void cap_isa(const std::string& wanted, core::protocol::Loaded& loaded) {
  constexpr bool reports_isa = exists(::dnnl_get_effective_cpu_isa);
  const auto is_in_effect = [](std::int64_t value) {
    return std::int64_t{::dnnl_get_effective_cpu_isa()} == value;
  };
  std::vector<std::pair<std::string, std::int64_t> > isas;
  for (const auto& [type, name, value] : enumerators()) {
    // 0 is "all" or "default": no cap.
    if (std::string_view(type) == "cpu_isa_t" && value != 0)
      isas.emplace_back(name + std::strlen("cpu_isa_"), value);
  }
  loaded.isa_as_asked = wanted.empty();
  for (const auto& [name, value] : isas) {
    loaded.isas.push_back(name);
    if (name != wanted) continue;
    loaded.isa_as_asked = set_cap(::dnnl_set_max_cpu_isa, value) == dnnl_success &&
                          (reports_isa ? is_in_effect(value) : cpu_has(name));
  }
  loaded.isa = "default";
  for (const auto& [name, value] : isas) {
    // If an ISA has two names, the older name comes last. It wins, since every version knows it.
    if (reports_isa && is_in_effect(value)) loaded.isa = name;
  }
  if (!wanted.empty() && loaded.isa_as_asked) loaded.isa = wanted;
}

#endif

void read_version(core::protocol::Loaded& loaded) {
#ifdef UPGATE_HAS_dnnl_version
  const auto& version = *dnnl_version();
  loaded.version = std::to_string(version.major) + "." + std::to_string(version.minor) + "." +
                   std::to_string(version.patch);
  if (version.hash != nullptr && std::strcmp(version.hash, "N/A") != 0)
    loaded.commit = version.hash;
#else
  // Before 0.18, only the file's name has it.
  const auto suffix = loaded.library.rfind(".so.");
  if (suffix != std::string::npos)
    loaded.version = loaded.library.substr(suffix + std::strlen(".so."));
#endif
}

}  // namespace

core::protocol::Loaded start_library(const std::string& isa) {
  core::protocol::Loaded loaded;
  cap_isa(isa, loaded);
  loaded.library = library_file(UPGATE_PREFIX);
  read_version(loaded);
  loaded.runtime = runtime_files();
  const auto threading = start_threads(loaded.runtime);
  loaded.threading = threading.runtime;
  loaded.threads = threading.threads;
  loaded.cpuid_answers = cpuid_answers();
  return loaded;
}

core::protocol::Api survey() {
  core::protocol::Api api{.prefix = UPGATE_PREFIX,
                          .soname = library_soname(UPGATE_PREFIX),
                          .exported = library_exports(UPGATE_PREFIX)};
  for (const char* name : {UPGATE_FUNCTIONS}) api.functions.emplace_back(name);
  for (const auto& known : enumerators())
    api.enumerators.push_back({known.type, known.name, known.value});
  return api;
}

}  // namespace upgate::kernels
