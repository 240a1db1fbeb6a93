#include "forge/pins/origin.hpp"

#include <algorithm>

#include "core/versions/spec.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

std::string without_end(std::string text, const std::vector<std::string>& ends) {
  for (const auto& end : ends) {
    if (text.ends_with(end)) text.resize(text.size() - end.size());
  }
  return text;
}

std::string bare_place(const std::string& place) {
  return without_end(util::lower(place), {"/", ".git"});
}

// Paddle has a variable for GitHub's address.
bool is_on_github(const std::string& url, const std::vector<std::string>& names) {
  const auto place = bare_place(without_ssh(url, "github.com"));
  return std::ranges::any_of(names, [&](const std::string& name) {
    return util::fits_any(
        place, {"https://github.com/" + name, "http://github.com/" + name,
                "git://github.com/" + name, "https://www.github.com/" + name, "${*}/" + name});
  });
}

std::string last_part(const std::string& place) {
  const auto bare = bare_place(place);
  return bare.substr(bare.rfind('/') + 1);
}

}  // namespace

std::string Origin::spec() const {
  const bool is_upstream =
      url.empty() || is_on_github(url, util::words("uxlfoundation/onednn oneapi-src/onednn "
                                                   "intel/mkl-dnn 01org/mkl-dnn"));
  return core::Spec{core::Source::git, ref, is_upstream ? "" : without_ssh(url, "github.com")}
      .text();
}

std::string Origin::acl() const {
  return url.empty() || is_on_github(url, {"arm-software/computelibrary"}) ? ref : url + "#" + ref;
}

bool names_onednn(const std::string& place) {
  return util::fits_any(last_part(place), {"*onednn*", "*mkldnn*", "*mkl?dnn*", "dnnl*"});
}

bool names_acl(const std::string& place) {
  return util::fits_any(last_part(place), {"computelibrary*", "compute?library*"});
}

std::optional<Origin> origin_of_archive(const std::string& url) {
  auto address = url.substr(0, url.find('?'));
  if (const auto host = address.rfind("/github.com/"); host != std::string::npos)
    address = "https:/" + address.substr(host);
  const auto at = address.rfind("/archive/");
  if (at == std::string::npos) return std::nullopt;
  Origin origin{address.substr(0, at), address.substr(at + std::string_view("/archive/").size())};
  if (origin.url.ends_with("/-"))
    origin.ref.resize(std::min(origin.ref.rfind('/'), origin.ref.size()));
  origin.url = without_end(origin.url, {"/-"}) + ".git";
  origin.ref = without_end(origin.ref, {".zip", ".tgz", ".gz", ".bz2", ".tar"});
  for (const std::string_view prefix : {"refs/tags/", "refs/heads/"}) {
    if (origin.ref.starts_with(prefix)) origin.ref.erase(0, prefix.size());
  }
  return origin;
}

std::string site_of_url(const std::string& url) {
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
