#include <algorithm>

#include "forge/pins/cmake_calls.hpp"
#include "forge/pins/finders.hpp"
#include "forge/pins/options.hpp"
#include "forge/pins/remote_ref.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

using Variables = std::map<std::string, std::string>;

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

std::string after(const Strings& words, const std::string& keyword) {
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

// The calls with the values of the variables that the file has set by then.
std::vector<CMakeCall> with_values(std::vector<CMakeCall> calls, Variables& variables) {
  for (auto& [words, doubts] : calls) {
    for (auto& word : words) word = expanded(word, variables);
    if (words.size() >= 3 && words[0] == "set") variables[words[1]] = words[2];
  }
  return calls;
}

// Empty unless the call downloads something.
RemoteRef source_of(const Strings& words) {
  if (words.size() < 3 || !util::fits_any(words[0], {"externalproject_add", "*fetchcontent_declare",
                                                     "fetchcontent_populate"}))
    return {};
  return archive_ref(after(words, "URL"))
      .value_or(RemoteRef{after(words, "GIT_REPOSITORY"), after(words, "GIT_TAG")});
}

bool is_without_cpu(const Strings& words) {
  return std::ranges::any_of(
      words, [](auto& word) { return util::fits_any(word, {"-D*_CPU_RUNTIME*=NONE"}); });
}

// `written` are the same calls before their variables were replaced.
std::vector<core::Pin> pins_in_calls(const std::string& file, const std::vector<CMakeCall>& calls,
                                     const std::vector<CMakeCall>& written,
                                     const Variables& variables) {
  std::vector<std::pair<std::string, RemoteRef>> found;
  bool is_patched = false;
  for (std::size_t index = 0; index < calls.size() && found.size() <= most_pins; ++index) {
    const auto& words = calls[index].words;
    if (words.size() >= 3 && words[0] == "set" && !library_of_tag(words[1]).empty() &&
        !words[2].empty())
      found.emplace_back(words[1], RemoteRef{"", words[2]});
    const auto source = source_of(words);
    if (!names_onednn(source.url)) continue;
    const auto is_its_tag = [&](const auto& known) {
      return known.second.ref == source.ref ||
             after(written[index].words, "GIT_TAG") == "${" + known.first + "}";
    };
    if (is_without_cpu(words)) {
      std::erase_if(found,
                    [&](auto& known) { return known.second.url.empty() && is_its_tag(known); });
      continue;
    }
    is_patched = is_patched || !after(words, "PATCH_COMMAND").empty();
    for (auto& known : found) {
      if (is_its_tag(known)) known.second.url = source.url;
    }
    if (std::ranges::none_of(found, is_its_tag)) found.emplace_back(words[1], source);
  }
  std::vector<core::Pin> pins;
  for (auto& [name, source] : found) {
    if (source.url.empty()) source.url = url_of_library(library_of_tag(name), variables);
    pins.push_back({file, name, source.spec()});
    if (is_patched) pins.back().unapplied = {"its PATCH_COMMAND"};
  }
  return pins;
}

void add_options(const std::vector<CMakeCall>& calls, StatedOptions& stated) {
  for (const auto& [words, doubts] : calls) {
    if (is_without_cpu(words)) continue;
    if (words.size() >= 3 && words[0] == "set") {
      // Several values make a list, as ';' does.
      const auto end = std::ranges::find_if(words.begin() + 2, words.end(), [](auto& word) {
        return word == "CACHE" || word == "PARENT_SCOPE";
      });
      stated.add(words[1], util::join({words.begin() + 2, end}, ";"), doubts);
    }
    if (words.size() >= 4 && words[0] == "option") stated.add(words[1], words[3], doubts + 1);
    for (const auto& word : words) stated.add_arguments(word, doubts);
  }
}

}  // namespace

CMakeBuild read_cmake(const std::map<std::string, std::string>& files,
                      const std::string& architecture) {
  CMakeBuild build;
  StatedOptions shared;
  for (const auto& [file, text] : files) {
    Variables variables;
    const auto written = cmake_calls_for(text, architecture);
    const auto calls = with_values(written, variables);
    auto pins = pins_in_calls(file, calls, written, variables);
    StatedOptions own;
    add_options(calls, pins.empty() ? shared : own);
    for (auto& pin : pins) pin.options = own.list();
    util::append(build.pins, pins);
    for (const auto& call : calls) {
      if (const auto source = source_of(call.words);
          names_acl(source.url) && !util::contains(source.acl(), "$"))
        build.acl = source.acl();
    }
  }
  build.options = shared.list();
  return build;
}

}  // namespace upgate::forge
