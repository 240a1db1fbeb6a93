#include <algorithm>

#include "forge/pins/finders.hpp"
#include "forge/pins/remote_ref.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

// The command's name in lower case, and then its arguments.
using CMakeCall = Strings;
using Variables = std::map<std::string, std::string>;

// The length of the quoted argument, bracket argument or comment that `rest` starts with, or 0.
std::size_t enclosed_size(std::string_view rest) {
  const std::size_t start = rest.starts_with('#') ? 1 : 0;
  if (const auto second = rest.substr(start).starts_with('[')
                              ? rest.find_first_not_of('=', start + 1)
                              : std::string_view::npos;
      second != std::string_view::npos && rest[second] == '[') {
    const auto closing = "]" + std::string(second - start - 1, '=') + "]";
    return std::min(rest.find(closing), rest.size()) + closing.size();
  }
  if (start == 1) return std::min(rest.find_first_of("\r\n"), rest.size());
  std::size_t size = rest.starts_with('"') ? 1 : 0;
  while (size > 0 && size < rest.size() && rest[size] != '"') size += rest[size] == '\\' ? 2 : 1;
  return size == 0 ? 0 : size + 1;
}

std::vector<CMakeCall> cmake_calls_in(std::string_view rest) {
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  std::vector<CMakeCall> found;
  std::string name;
  for (int depth = 0; !rest.empty();) {
    const auto enclosed = enclosed_size(rest);
    const auto part = rest.substr(
        0, enclosed > 0 ? enclosed : std::max<std::size_t>(rest.find_first_of(" \t\r\n()\"#"), 1));
    rest.remove_prefix(part.size());
    if (part == "(" && depth++ == 0) found.push_back({util::lower(name)});
    if (part == ")" && depth > 0) --depth;
    if (util::contains(" \t\r\n()#", part.substr(0, 1))) continue;
    (depth == 0 ? name : found.back().emplace_back()) =
        part[0] == '"' ? part.substr(1, part.size() - 2) : part;
  }
  return found;
}

// A variable that is not known stays as it is written.
std::string expanded(std::string text, const Variables& variables) {
  constexpr std::size_t longest_value = 4096;
  for (auto at = text.find("${"); at != std::string::npos && text.size() < longest_value;) {
    const auto end = std::min(text.find('}', at), text.size());
    const auto found = variables.find(text.substr(at + 2, end - at - 2));
    if (found != variables.end()) text.replace(at, end + 1 - at, found->second);
    at = text.find("${", at + (found == variables.end() ? 2 : found->second.size()));
  }
  return text;
}

std::string after(const CMakeCall& words, const std::string& keyword) {
  const auto found = std::ranges::find(words, keyword);
  return found == words.end() || found + 1 == words.end() ? "" : found[1];
}

// "DNNL" for a variable such as DNNL_TAG; empty if the variable holds no tag of oneDNN.
std::string library_of_tag(const std::string& variable) {
  for (const auto* library : {"MKLDNN", "MKL_DNN", "DNNL", "ONEDNN"}) {
    for (const auto* end : {"_TAG", "_GIT_TAG", "_COMMIT", "_COMMIT_ID"}) {
      if (util::upper(variable) == std::string(library) + end)
        return variable.substr(0, std::string_view(library).size());
    }
  }
  return {};
}

std::string url_of_library(const std::string& library, Variables variables) {
  for (const auto* end : {"_REPOSITORY", "_GIT_REPOSITORY", "_REPO", "_GIT_URL", "_URL"}) {
    const auto& url = variables[library + end];
    if (const auto archive = archive_ref(url)) return archive->url;
    if (!url.empty()) return url;
  }
  return {};
}

std::vector<core::Pin> pins_in_cmake(const std::string& file, const std::string& text) {
  Variables variables;
  std::vector<std::pair<std::string, RemoteRef>> found;
  bool is_patched = false;
  for (const auto& words : cmake_calls_in(text)) {
    if (words.size() < 3) continue;
    if (words[0] == "set") {
      const auto& value = variables[words[1]] = expanded(words[2], variables);
      if (!library_of_tag(words[1]).empty() && !value.empty())
        found.emplace_back(words[1], RemoteRef{"", value});
    }
    if (!util::fits_any(words[0], {"externalproject_add", "*fetchcontent_declare"})) continue;
    const auto at = [&](const char* keyword) { return expanded(after(words, keyword), variables); };
    const auto source =
        archive_ref(at("URL")).value_or(RemoteRef{at("GIT_REPOSITORY"), at("GIT_TAG")});
    if (!names_onednn(source.url)) continue;
    is_patched = is_patched || !after(words, "PATCH_COMMAND").empty();
    bool is_known = false;
    for (auto& [variable, known] : found) {
      if (known.ref != source.ref && after(words, "GIT_TAG") != "${" + variable + "}") continue;
      known.url = source.url;
      is_known = true;
    }
    if (!is_known) found.emplace_back(expanded(words[1], variables), source);
    if (found.size() > most_pins) break;
  }
  std::vector<core::Pin> pins;
  for (auto& [name, source] : found) {
    if (source.url.empty()) source.url = url_of_library(library_of_tag(name), variables);
    pins.push_back({file, name, source.spec()});
    if (is_patched) pins.back().unapplied = {"its PATCH_COMMAND"};
    if (pins.size() > most_pins) break;
  }
  return pins;
}

}  // namespace

std::vector<core::Pin> cmake_pins(const Clone& clone, const std::string& commit) {
  std::vector<core::Pin> pins;
  for (const auto& [file, text] : files_naming(
           clone, commit, {"*.cmake", "*.cmake.in", "*CMakeLists.txt", "*CMakeLists.txt.in"}))
    util::append(pins, pins_in_cmake(file, text));
  return pins;
}

}  // namespace upgate::forge
