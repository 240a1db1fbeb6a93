#include "kernels/process/libraries.hpp"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <link.h>

#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>

namespace upgate::kernels {
namespace {

std::string real_path(const char* file) {
  std::array<char, PATH_MAX> path{};
  return realpath(file, path.data()) != nullptr ? path.data() : file;
}

const link_map* library_object(const std::string& prefix) {
  void* function = dlsym(RTLD_DEFAULT, (prefix + "version").c_str());
  if (function == nullptr) function = dlsym(RTLD_DEFAULT, (prefix + "engine_create").c_str());
  Dl_info info{};
  void* object = nullptr;
  dladdr1(function, &info, &object, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(object);
}

}  // namespace

std::string library_file(const std::string& prefix) {
  const auto* object = library_object(prefix);
  return object == nullptr ? "" : real_path(object->l_name);
}

std::string library_soname(const std::string& prefix) {
  const auto* object = library_object(prefix);
  if (object == nullptr) return {};
  std::map<std::int64_t, std::uintptr_t> entries;
  for (const auto* entry = object->l_ld; entry->d_tag != DT_NULL; ++entry)
    entries[entry->d_tag] = entry->d_un.d_val;
  if (!entries.contains(DT_SONAME)) return {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the dynamic section holds addresses as integers
  return reinterpret_cast<const char*>(entries[DT_STRTAB] + entries[DT_SONAME]);
}

std::vector<std::string> library_exports(const std::string& prefix) {
  const auto* object = library_object(prefix);
  if (object == nullptr) return {};
  std::ifstream file(object->l_name, std::ios::binary);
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
          !name.starts_with(prefix + "impl_"))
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

}  // namespace upgate::kernels
