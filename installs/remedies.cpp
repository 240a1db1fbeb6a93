#include "installs/remedies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "util/text.hpp"

namespace upgate::installs {
namespace {

// GCC 12 gives a function internal linkage if a parameter's type names data_type::u8, and then the
// library does not load.
Remedy for_rnn_linkage(const Repository& repository, const std::string& commit,
                       const std::string& u8) {
  const std::string condition = "conditional<src_type == ";
  Remedy remedy{.reason = "GCC 12 would leave RNN functions undefined"};
  for (const std::string file :
       {"src/cpu/rnn/ref_rnn.hpp", "src/cpu/rnn/jit_uni_rnn_common_postgemm_dispatcher.hpp"}) {
    const Remedy::Edit edit{file, condition + "data_type::u8", condition + u8};
    if (util::contains(repository.read(commit, {file}), edit.from)) remedy.edits.push_back(edit);
  }
  return remedy;
}

// From GCC 11 on, other standard headers no longer bring these with them.
Remedy for_missing_includes(const Repository& repository, const std::string& commit) {
  struct Include {
    std::string folder, file, sibling;
    std::string use, header, before;
  };
  const std::array includes{Include{"src/common/", "primitive_hashing.hpp", "primitive_cache.hpp",
                                    "std::thread::id", "<thread>", "#include <typeindex>"},
                            Include{"src/cpu/aarch64/xbyak_aarch64/xbyak_aarch64/",
                                    "xbyak_aarch64.h", "xbyak_aarch64_meta_mnemonic.h",
                                    "std::numeric_limits", "<limits>", "#include <list>"}};
  Remedy remedy{.reason = "it uses standard headers without including them"};
  for (const auto& [folder, file, sibling, use, header, before] : includes) {
    const auto text = repository.read(commit, {folder + file, folder + sibling});
    if (util::contains(text, use) && !util::contains(text, header))
      remedy.edits.push_back(
          {folder + file, before, fmt::format("#include {}\n{}", header, before)});
  }
  return remedy;
}

// CMake accepts an option that nothing reads, so only one side would be built as asked.
Remedy for_option_names(const Repository& repository, const std::string& commit,
                        const std::string& files, const Options& chosen) {
  const auto is_declared = [&](const std::string& name) {
    return std::ranges::any_of(std::array{"set(", "option("}, [&](const char* call) {
      return util::contains(files, call + name + " ") || util::contains(files, call + name + "\n");
    });
  };
  Remedy remedy{.reason = "it reads the option only by this name"};
  for (const auto& [name, value] : chosen) {
    const auto spellings = spellings_of(name);
    const auto own = std::ranges::find_if(spellings, is_declared);
    if (own == spellings.end() || is_declared(name)) continue;
    const auto* aliases =
        name.starts_with("ONEDNN_") ? "cmake/dnnl_compat.cmake" : "cmake/mkldnn_compat.cmake";
    const auto entry = '"' + name.substr(name.find('_') + 1) + '"';
    if (!util::contains(repository.read(commit, {aliases}), entry))
      remedy.options.emplace_back(*own, value);
  }
  return remedy;
}

}  // namespace

Strings spellings_of(const std::string& option) {
  const auto rest = option.substr(option.find('_') + 1);
  Strings spellings{"ONEDNN_" + rest, "DNNL_" + rest, "MKLDNN_" + rest};
  if (!util::has(spellings, option)) spellings.clear();
  return spellings;
}

std::vector<Remedy> remedies_for(const Repository& repository, const std::string& commit,
                                 const Options& chosen) {
  constexpr auto library_only = "only the library is needed";
  const auto files = repository.read(
      commit, {"cmake/options.cmake", "cmake/platform.cmake", "tests/CMakeLists.txt"});
  const auto has = [&](std::string_view text) { return util::contains(files, text); };
  // First, since the user's choice goes before any other remedy.
  std::vector remedies{for_option_names(repository, commit, files, chosen)};
  if (has("-Wall -Werror") || has("append_if_product(CMAKE_CCXX_FLAGS \"-Werror\")"))
    remedies.push_back({"it treats today's warnings as errors", {{"CMAKE_CXX_FLAGS", "-w"}}});
  if (has("\"-march=native -mtune=native\"")) {
    const auto* option =
        has("set(MKLDNN_ARCH_OPT_FLAGS") ? "MKLDNN_ARCH_OPT_FLAGS" : "ARCH_OPT_FLAGS";
    remedies.push_back(
        {"it would run only on a CPU like the one that built it", {{option, "-msse4.1"}}});
  }
  if (has("option(WITH_TEST"))
    remedies.push_back({library_only, {{"WITH_EXAMPLE", "OFF"}, {"WITH_TEST", "OFF"}}});
  if (has("option(MKLDNN_BUILD_TESTS"))
    remedies.push_back(
        {library_only, {{"MKLDNN_BUILD_EXAMPLES", "OFF"}, {"MKLDNN_BUILD_TESTS", "OFF"}}});
  remedies.push_back(
      for_rnn_linkage(repository, commit, has("option(DNNL_") ? "dnnl_u8" : "mkldnn_u8"));
  remedies.push_back(for_missing_includes(repository, commit));
  std::erase_if(remedies, [](auto& each) { return each.options.empty() && each.edits.empty(); });
  return remedies;
}

}  // namespace upgate::installs
