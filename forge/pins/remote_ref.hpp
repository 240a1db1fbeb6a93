#pragma once
#include <optional>
#include <string>

// What the URLs in a build file stand for.
namespace upgate::forge {

// A repository and a tag, branch or commit of it.
struct RemoteRef {
  std::string url, ref;

  // Each leaves out a URL that is upstream's, under any name that it has had.
  [[nodiscard]] std::string spec() const;
  [[nodiscard]] std::string acl() const;
};

// By the last part of a URL or a path.
[[nodiscard]] bool names_onednn(const std::string& location);
[[nodiscard]] bool names_acl(const std::string& location);

// Of a source archive that GitHub or GitLab makes, also behind a mirror's prefix.
[[nodiscard]] std::optional<RemoteRef> archive_ref(const std::string& url);

// "https://github.com/" of a repository's URL.
[[nodiscard]] std::string root_of_url(const std::string& url);

// GitHub's SSH forms as HTTPS, which needs no key; any other URL as it is.
[[nodiscard]] std::string without_ssh(const std::string& url, const std::string& host);

// Upstream's tag for "3.7.2" or "3.7.0"; a tag, branch or commit as it is.
[[nodiscard]] std::string ref_of_version(std::string version);

}  // namespace upgate::forge
