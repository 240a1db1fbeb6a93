#include "workloads/log/header.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace upgate::workloads::log {
namespace {

// The text between `key` and the first character that `allowed` lacks.
std::string value_behind(std::string_view text, std::string_view key, std::string_view allowed) {
  const auto start = text.find(key);
  if (start == std::string_view::npos) return {};
  const auto rest = text.substr(start + key.size(), 16);
  return std::string(rest.substr(0, rest.find_first_not_of(allowed)));
}

}  // namespace

std::string version_in(std::string_view text) {
  return value_behind(text.substr(std::min(text.find("DNN"), text.size())), " v", "0123456789.");
}

std::string threading_in(std::string_view text) {
  const auto name = value_behind(util::lower(text), "cpu,runtime:", "abcdefghijklmnopqrstuvwxyz");
  return name == "openmp" ? "omp" : name;
}

// Releases describe one ISA in different words, but with the same features. The first row that has
// all its words in the description wins.
std::string isa_in(std::string_view text) {
  static const std::vector<std::pair<const char*, const char*>> features{
      {"avx10.2 amx", "avx10_2_amx_2"},
      {"avx10.2", "avx10_2"},
      {"amx bfloat16,float16", "avx512_core_amx_fp16"},
      {"amx", "avx512_core_amx"},
      {"avx10.1", "avx512_core_fp16"},
      {"avx-512 withfloat16", "avx512_core_fp16"},
      {"avx-512 bfloat16", "avx512_core_bf16"},
      {"avx-512 boost", "avx512_core_vnni"},
      {"avx-512 avx512bw", "avx512_core"},
      {"avx2 bfloat16", "avx2_vnni_2"},
      {"avx2 boost", "avx2_vnni"},
      {"avx2", "avx2"},
      {"intelavx", "avx"},
      {"sse4.1", "sse41"},
      {"sve 512", "sve_512"},
      {"sve 256", "sve_256"},
      {"sve 128", "sve_128"},
      {"aarch64", "asimd"}};
  const auto start = util::lower(text).find("isa");
  if (start == std::string::npos) return {};
  const auto described =
      util::replace_all(util::lower(text.substr(start)), {{" ", ""}, {"(r)", ""}});
  const auto* row = util::find_if(features, [&](auto& each) {
    return std::ranges::all_of(util::words(each.first),
                               [&](auto& word) { return util::contains(described, word); });
  });
  return row == nullptr ? "" : row->second;
}

std::optional<int> threads_in(std::string_view text) {
  return util::parse_number<int>(value_behind(text, ",nthr:", "0123456789"));
}

}  // namespace upgate::workloads::log
