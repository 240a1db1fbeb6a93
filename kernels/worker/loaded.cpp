#include "kernels/worker/loaded.hpp"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <sched.h>
#include <sys/prctl.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>

#include "kernels/api/library.hpp"

UPGATE_MAY_LACK(get_effective_cpu_isa)
UPGATE_MAY_LACK(set_max_cpu_isa)

namespace upgate::kernels {
namespace {

std::string real_path(const char* file) {
  std::array<char, PATH_MAX> path{};
  return realpath(file, path.data()) != nullptr ? path.data() : file;
}

// Where the loader found oneDNN's functions, whatever it was meant to load.
const link_map* library_object() {
  void* function = dlsym(RTLD_DEFAULT, UPGATE_PREFIX "version");
  if (function == nullptr) function = dlsym(RTLD_DEFAULT, UPGATE_PREFIX "engine_create");
  Dl_info info{};
  void* object = nullptr;
  dladdr1(function, &info, &object, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(object);
}

std::string soname_of(const link_map& object) {
  std::map<std::int64_t, std::uintptr_t> entries;
  for (const auto* entry = object.l_ld; entry->d_tag != DT_NULL; ++entry)
    entries[entry->d_tag] = entry->d_un.d_val;
  if (!entries.contains(DT_SONAME)) return {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the dynamic section holds addresses as integers
  return reinterpret_cast<const char*>(entries[DT_STRTAB] + entries[DT_SONAME]);
}

// Its C functions, without their prefix. Those behind "impl_" are for oneDNN's own tests.
std::vector<std::string> exports_of(const link_map& object) {
  std::ifstream file(object.l_name, std::ios::binary);
  file.exceptions(std::ios::failbit);
  const auto read = [&]<class Entry>(std::vector<Entry>& entries, std::size_t offset) {
    file.seekg(static_cast<std::streamoff>(offset));
    file.read(reinterpret_cast<char*>(entries.data()),
              static_cast<std::streamsize>(entries.size() * sizeof(Entry)));
  };
  std::vector<Elf64_Ehdr> header(1);
  read(header, 0);
  std::vector<Elf64_Shdr> sections(header[0].e_shnum);
  read(sections, header[0].e_shoff);

  constexpr std::string_view prefix = UPGATE_PREFIX;
  std::vector<std::string> exports;
  for (const auto& section : sections) {
    if (section.sh_type != SHT_DYNSYM) continue;
    std::vector<Elf64_Sym> symbols(section.sh_size / sizeof(Elf64_Sym));
    read(symbols, section.sh_offset);
    std::vector<char> names(sections.at(section.sh_link).sh_size);
    read(names, sections.at(section.sh_link).sh_offset);
    for (const auto& symbol : symbols) {
      const std::string_view name = &names.at(symbol.st_name);
      if (symbol.st_shndx != SHN_UNDEF && name.starts_with(prefix) &&
          !name.starts_with(UPGATE_PREFIX "impl_"))
        exports.emplace_back(name.substr(prefix.size()));
    }
  }
  return exports;
}

std::string runtime_files() {
  auto text = std::string("glibc ") + gnu_get_libc_version();
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* list) {
        const auto path = real_path(object->dlpi_name);
        const auto name = path.substr(path.rfind('/') + 1);
        for (const char* wanted : {"libstdc++", "libgomp", "libomp", "libiomp", "libtbb."}) {
          if (name.starts_with(wanted)) *static_cast<std::string*>(list) += ", " + name;
        }
        return 0;
      },
      &text);
  return text;
}

// Such a build runs on the calling thread alone, even where another library has brought in OpenMP.
#if defined(DNNL_RUNTIME_THREADPOOL) && DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_THREADPOOL
constexpr bool needs_pool = true;
#else
constexpr bool needs_pool = false;
#endif

int thread_count(const std::string& runtime) {
  if (needs_pool) return 1;
  if (cpu_set_t cpus{};
      runtime.find("libtbb") != std::string::npos && sched_getaffinity(0, sizeof cpus, &cpus) == 0)
    return CPU_COUNT(&cpus);
  void* function = dlsym(RTLD_DEFAULT, "omp_get_max_threads");
  return function == nullptr ? 1 : reinterpret_cast<int (*)()>(function)();
}

#ifdef __aarch64__

// The library's names of ISAs are x86's, and here their numbers mean something else.
void cap_isa(const std::string& wanted, core::protocol::Loaded& loaded) {
  const int vector = prctl(PR_SVE_GET_VL);
  loaded.isa = vector < 0 ? "asimd" : "sve_" + std::to_string(8 * (vector & PR_SVE_VL_LEN_MASK));
  loaded.isas = {loaded.isa};
  loaded.isa_as_asked = wanted.empty() || wanted == loaded.isa;
}

#else

// For versions that can be capped, but do not say what came of it.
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

// It is a template so that a version without the function need not have its type.
template <class Isa>
dnnl_status_t set_cap(dnnl_status_t (*set)(Isa), std::int64_t value) {
  return set(static_cast<Isa>(value));
}

[[maybe_unused]] dnnl_status_t set_cap(Absent set, std::int64_t /*value*/) { set.refuse(); }

void cap_isa(const std::string& wanted, core::protocol::Loaded& loaded) {
  constexpr bool tells = exists(::dnnl_get_effective_cpu_isa);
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
                          (tells ? is_in_effect(value) : cpu_has(name));
  }
  loaded.isa = "default";
  for (const auto& [name, value] : isas) {
    // Of two names for one ISA, the older comes last, and every version knows it.
    if (tells && is_in_effect(value)) loaded.isa = name;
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
  if (const auto* object = library_object()) loaded.library = real_path(object->l_name);
  read_version(loaded);
  loaded.runtime = runtime_files();
  loaded.threads = thread_count(loaded.runtime);
  return loaded;
}

core::protocol::Api survey() {
  core::protocol::Api api{.prefix = UPGATE_PREFIX, .functions = {UPGATE_FUNCTIONS}};
  if (const auto* object = library_object()) {
    api.soname = soname_of(*object);
    api.exported = exports_of(*object);
  }
  for (const auto& known : enumerators())
    api.enumerators.push_back({known.type, known.name, known.value});
  return api;
}

}  // namespace upgate::kernels
