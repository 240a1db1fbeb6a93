#pragma once
#include <optional>
#include <string>

// What the URLs in a build file stand for.
namespace upgate::forge {

// A repository and a tag, branch or commit of it.
struct RemoteRef {
  std::string url, ref;

  // Both leave out the URL if it is upstream's, under any name that upstream has had.
  [[nodiscard]] std::string spec() const;
  [[nodiscard]] std::string acl() const;
};

// Both go by the last part of a URL or a path.
[[nodiscard]] bool names_onednn(const std::string& location);
[[nodiscard]] bool names_acl(const std::string& location);

// The ref that a GitHub or GitLab source archive was made from, also behind a mirror's prefix.
[[nodiscard]] std::optional<RemoteRef> archive_ref(const std::string& url);

// The scheme and host of a URL, such as "https://github.com/".
[[nodiscard]] std::string root_of_url(const std::string& url);

// Turns the host's SSH URLs into HTTPS, which needs no key. Other URLs stay as they are.
[[nodiscard]] std::string without_ssh(const std::string& url, const std::string& host);

// Upstream's tag for a version such as "3.7.2" or "3.7.0". A tag, branch or commit stays as it is.
[[nodiscard]] std::string ref_of_version(std::string version);

}  // namespace upgate::forge
