#include "forge/pins/options.hpp"

#include "core/versions/build_options.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

// The word after each place where the text has `start`.
Strings words_after(std::string_view text, std::string_view start) {
  Strings words;
  for (auto at = text.find(start); at != std::string_view::npos; at = text.find(start, at + 1)) {
    const auto rest = text.substr(at + start.size(), 64);
    words.emplace_back(rest.substr(0, rest.find_first_of(" \"',)}\r\n")));
  }
  return words;
}

void add_defaults(const Strings& options, core::Pin& pin) {
  for (const auto& option : options) {
    if (core::sets_option(pin.options, option)) continue;
    pin.options.push_back(option);
    pin.defaults.push_back(option);
  }
  std::ranges::sort(pin.options);
}

}  // namespace

void StatedOptions::add(const std::string& name, const std::string& value, int doubts) {
  const auto option = core::kernel_option(name, value);
  if (!option) return;
  auto& known = values_.try_emplace(core::option_name(*option), *option, doubts).first->second;
  if (doubts < known.doubts || doubts == 0) known = {*option, doubts};
  if (doubts == known.doubts && known.option != *option) known.option.clear();
}

void StatedOptions::add_arguments(const std::string& text, int doubts) {
  for (const auto& word :
       util::words(util::replace_all(text, {{"\"", ""}, {"'", ""}, {"\\", ""}}))) {
    if (const auto equals = word.find('='); word.starts_with("-D") && equals != std::string::npos)
      add(word.substr(2, equals - 2), word.substr(equals + 1), doubts);
  }
}

Strings StatedOptions::list() const {
  constexpr std::size_t most_options = 32;
  auto options = util::map(values_, [](auto& entry) { return entry.second.option; });
  std::erase(options, "");
  options.resize(std::min(options.size(), most_options));
  return options;
}

Strings options_in_build_file(const std::string& text) {
  StatedOptions stated;
  // A file with several runtimes chooses among them with select().
  auto runtimes = words_after(text, "\"//conditions:default\": _DNNL_RUNTIME_");
  if (runtimes.empty()) runtimes = words_after(text, "#define DNNL_CPU_RUNTIME DNNL_RUNTIME_");
  for (const auto& runtime : runtimes) stated.add("DNNL_CPU_RUNTIME", runtime, 1);
  for (const auto& name : words_after(text, "#define ")) {
    if (util::contains(name, "EXPERIMENTAL")) stated.add(name, "ON");
  }
  if (util::contains(text, "#undef ONEDNN_BUILD_GRAPH")) stated.add("ONEDNN_BUILD_GRAPH", "OFF");
  for (const auto& option : core::subset_options(text)) stated.add_arguments("-D" + option);
  return stated.list();
}

void add_bazel_defaults(const std::string& text, core::Pin& pin) {
  if (util::contains(text, "tf_http_archive")) add_defaults({"DNNL_CPU_RUNTIME=THREADPOOL"}, pin);
}

void add_cmake_defaults(core::Pin& pin) {
  if (util::fits_any(pin.file, {"*/ideep/*"}))
    add_defaults({"DNNL_CPU_RUNTIME=OMP", "ONEDNN_BUILD_GRAPH=ON"}, pin);
  if (pin.file.ends_with("cpu_extension.cmake")) add_defaults({"DNNL_CPU_RUNTIME=OMP"}, pin);
}

}  // namespace upgate::forge
