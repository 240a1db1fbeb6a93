#include "forge/pins/remote_ref.hpp"

#include <algorithm>

#include "core/versions/spec.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

std::string without_end(std::string text, const Strings& ends) {
  for (const auto& end : ends) {
    if (text.ends_with(end)) text.resize(text.size() - end.size());
  }
  return text;
}

std::string bare_location(const std::string& location) {
  return without_end(util::lower(location), {"/", ".git"});
}

// Paddle has a variable for GitHub's address.
bool is_on_github(const std::string& url, const Strings& names) {
  const auto location = bare_location(without_ssh(url, "github.com"));
  return std::ranges::any_of(names, [&](const std::string& name) {
    return util::fits_any(
        location, {"https://github.com/" + name, "http://github.com/" + name,
                   "git://github.com/" + name, "https://www.github.com/" + name, "${*}/" + name});
  });
}

std::string last_part(const std::string& location) {
  const auto bare = bare_location(location);
  return bare.substr(bare.rfind('/') + 1);
}

}  // namespace

std::string RemoteRef::spec() const {
  const bool is_upstream =
      url.empty() || is_on_github(url, util::words("uxlfoundation/onednn oneapi-src/onednn "
                                                   "intel/mkl-dnn 01org/mkl-dnn"));
  return core::Spec{core::Source::git, ref, is_upstream ? "" : without_ssh(url, "github.com")}
      .text();
}

std::string RemoteRef::acl() const {
  return url.empty() || is_on_github(url, {"arm-software/computelibrary"}) ? ref : url + "#" + ref;
}

bool names_onednn(const std::string& location) {
  return util::fits_any(last_part(location), {"*onednn*", "*mkldnn*", "*mkl?dnn*", "dnnl*"});
}

bool names_acl(const std::string& location) {
  return util::fits_any(last_part(location), {"computelibrary*", "compute?library*"});
}

std::optional<RemoteRef> archive_ref(const std::string& url) {
  auto address = url.substr(0, url.find('?'));
  if (const auto host = address.rfind("/github.com/"); host != std::string::npos)
    address = "https:/" + address.substr(host);
  const auto at = address.rfind("/archive/");
  if (at == std::string::npos) return std::nullopt;
  RemoteRef source{address.substr(0, at),
                   address.substr(at + std::string_view("/archive/").size())};
  if (source.url.ends_with("/-"))
    source.ref.resize(std::min(source.ref.rfind('/'), source.ref.size()));
  source.url = without_end(source.url, {"/-"}) + ".git";
  source.ref = without_end(source.ref, {".zip", ".tgz", ".gz", ".bz2", ".tar"});
  for (const std::string_view prefix : {"refs/tags/", "refs/heads/"}) {
    if (source.ref.starts_with(prefix)) source.ref.erase(0, prefix.size());
  }
  return source;
}

std::string root_of_url(const std::string& url) {
  return url.substr(0, url.find('/', url.find("//") + 2)) + "/";
}

std::string without_ssh(const std::string& url, const std::string& host) {
  for (const auto& prefix : {"git@" + host + ":", "ssh://git@" + host + "/"}) {
    if (url.starts_with(prefix)) return "https://" + host + "/" + url.substr(prefix.size());
  }
  return url;
}

std::string ref_of_version(std::string version) {
  if (version.empty() || std::isdigit(static_cast<unsigned char>(version[0])) == 0 ||
      !util::contains(version, "."))
    return version;
  if (std::ranges::count(version, '.') == 2) version = without_end(version, {".0"});
  return "v" + version;
}

}  // namespace upgate::forge
