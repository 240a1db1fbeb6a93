#include "core/versions/spec.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "util/aliases.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::core {
namespace {

[[noreturn]] void refuse(std::string_view typed, std::string_view cause) {
  throw util::InputError(
      "cannot use '{}' as a oneDNN version: {}. Write one of:\n"
      "  debian:SUITE    a Debian package: bullseye, bookworm, trixie or sid\n"
      "  conda:VERSION   a conda-forge package, such as conda:3.12.1 or conda:3.12=threadpool\n"
      "  git:REF         a tag, branch or commit of upstream, such as git:v3.7.2\n"
      "  git:URL#REF     the same in a fork or a local repository\n"
      "  prefix:DIR      an installed tree, with include/ and lib/\n"
      "  pypi:NAME==V    a framework's wheel, such as pypi:torch==2.14.0, or Intel's oneDNN\n"
      "  env:DIR         a virtual or conda environment, or a framework's build folder",
      typed, cause);
}

Spec parse_git(std::string_view typed, std::string_view rest) {
  Spec spec{.source = Source::git, .name = std::string(rest)};
  if (const auto hash = rest.rfind('#'); hash != std::string_view::npos) {
    spec.url = rest.substr(0, hash);
    spec.name = rest.substr(hash + 1);
    if (spec.url.empty() || spec.url.starts_with('-')) refuse(typed, "it has no URL before '#'");
  } else if (util::contains(rest, ":") || rest.starts_with('/') || rest.starts_with('.')) {
    refuse(typed, "a repository needs '#' and a tag, branch or commit after it");
  }
  if (spec.name.empty() || spec.name.starts_with('-') ||
      spec.name.find_first_of(" \t\n~^:?*[\\") != std::string::npos) {
    refuse(typed, fmt::format("'{}' is not a tag, branch or commit", spec.name));
  }
  return spec;
}

bool looks_like_tag(std::string_view text) {
  return text.size() > 1 && text[0] == 'v' && util::is_digit(text[1]);
}

Spec parse_conda(std::string_view typed, std::string_view rest) {
  const auto parts = util::split(rest.substr(looks_like_tag(rest) ? 1 : 0), '=');
  if (!util::is_word(parts[0], "._")) refuse(typed, "it names no version");
  const auto threading = parts.size() > 1 ? util::lower(parts[1]) : "omp";
  if (parts.size() > 2 || !util::is_listed(threading, "omp tbb threadpool"))
    refuse(typed, "what follows '=' must be omp, tbb or threadpool");
  return {
      .source = Source::conda, .name = parts[0], .threading = threading == "omp" ? "" : threading};
}

Spec parse_pypi(std::string_view typed, std::string_view rest) {
  const auto equals = std::min(rest.find("=="), rest.size());
  const auto package = util::normal(rest.substr(0, equals));
  const auto version = util::lower(util::trim(rest.substr(std::min(equals + 2, rest.size()))));
  if (!util::is_word(package, "-.") || !util::is_word(package.substr(0, 1), "") ||
      !util::is_word(version, ".+!-_"))
    refuse(typed, "it needs a package and one exact version, as NAME==VERSION");
  return {.source = Source::pypi, .name = package + "==" + version};
}

std::string without_credentials(std::string url) {
  if (!url.starts_with("http://") && !url.starts_with("https://")) return url;
  const auto host = url.find("//") + 2;
  const auto at = url.rfind('@', url.find('/', host));
  if (at != std::string::npos) url.erase(host, at + 1 - host);
  return url;
}

}  // namespace

std::string Spec::text() const {
  if (source == Source::debian) return "debian:" + name;
  if (source == Source::conda) return "conda:" + util::join_filled({name, threading}, "=");
  if (source == Source::prefix) return "prefix:" + name;
  if (source == Source::pypi) return "pypi:" + name;
  if (source == Source::env) return "env:" + name;
  return url.empty() ? "git:" + name : fmt::format("git:{}#{}", without_credentials(url), name);
}

bool Spec::is_environment() const {
  return source == Source::env ||
         (source == Source::pypi && !util::fits_any(package(), {"onednn", "onednn-cpu-*"}));
}

std::string requirement(const std::string& typed) {
  auto text = util::trim(typed);
  if (!util::is_word(text, "-_.,[]=<>!~*+ ") || !util::is_word(text.substr(0, 1), "") ||
      util::fits_any(text, {"*.whl", "*.txt"}))
    throw util::InputError(
        "cannot use the requirement '{}'. Write a package's name, such as transformers or "
        "numpy==2.3.1. For files and URLs, make the environment yourself and name it with env:DIR.",
        typed);
  return text;
}

bool looks_like_commit(std::string_view ref) {
  return ref.size() >= 7 && ref.size() <= 64 &&
         std::ranges::all_of(ref, [](unsigned char c) { return std::isxdigit(c) != 0; });
}

Strings expand_ranges(const Strings& typed) {
  Strings specs;
  for (const auto& text : typed) {
    const auto start = text.find_last_of("#:") + 1;
    const auto dots = text.find("..", start);
    const auto first = text.substr(0, dots);
    if (dots == std::string::npos || util::contains(text.substr(start), "/..") ||
        !(util::lower(text).starts_with("git:") || looks_like_tag(first) ||
          looks_like_commit(first))) {
      specs.push_back(text);
      continue;
    }
    const auto source = start == 0 ? "git:" : text.substr(0, start);
    // A forge's compare view has three dots.
    const auto last = std::min(text.find_first_not_of('.', dots), text.size());
    util::append(specs, {source + first.substr(start), source + text.substr(last)});
  }
  return specs;
}

Spec parse_acl(const std::string& typed) {
  try {
    if (util::lower(typed).starts_with("debian:")) return parse_spec(typed);
    auto spec = parse_git(typed, typed);
    if (spec.url.empty()) spec.url = "https://github.com/ARM-software/ComputeLibrary.git";
    return spec;
  } catch (const util::InputError&) {
    throw util::InputError(
        "cannot use '{}' as an ACL version. Write a tag such as v52.4.0, URL#REF, or "
        "debian:trixie.",
        typed);
  }
}

std::string cmake_option(const std::string& typed) {
  const auto option = typed.substr(typed.starts_with("-D") ? 2 : 0);
  const auto equals = option.find('=');
  const auto name = option.substr(0, std::min(equals, option.find(':')));
  if (equals == std::string::npos || !util::is_word(name, "_"))
    throw util::InputError(
        "cannot use the CMake option '{}'. Write NAME=VALUE, such as DNNL_CPU_RUNTIME=SEQ.",
        option);
  return name + option.substr(equals);
}

Spec parse_spec(std::string_view typed) {
  const auto colon = typed.find(':');
  const auto source = colon == std::string_view::npos ? "" : util::lower(typed.substr(0, colon));
  const auto rest = typed.substr(colon + 1);

  if (source == "git") return parse_git(typed, rest);
  if (source == "debian") {
    if (!util::is_word(rest, "-")) refuse(typed, "it names no suite");
    return {.source = Source::debian, .name = util::lower(rest)};
  }
  if (source == "conda") return parse_conda(typed, rest);
  if (source == "pypi") return parse_pypi(typed, rest);
  if (source == "prefix" || source == "env") {
    if (rest.empty()) refuse(typed, "it names no folder");
    return {.source = source == "env" ? Source::env : Source::prefix, .name = std::string(rest)};
  }
  if (std::error_code ignored; fs::is_directory(typed, ignored)) {
    return {.source = Source::prefix, .name = std::string(typed)};
  }
  if (looks_like_tag(typed) || looks_like_commit(typed)) return parse_git(typed, typed);
  refuse(typed, source.empty() ? "it is no folder, release tag or commit"
                               : fmt::format("'{}' is not a source", source));
}

}  // namespace upgate::core
