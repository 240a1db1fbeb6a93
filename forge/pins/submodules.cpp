#include <fmt/core.h>

#include <algorithm>

#include "forge/pins/finders.hpp"
#include "forge/pins/remote_ref.hpp"
#include "system/http.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

struct Submodule {
  std::string name, path, url, commit;
};

// Resolves a URL such as "../ideep.git" against the parent repository's URL, as git does.
std::string absolute_url(std::string url, std::string parent) {
  if (!url.starts_with("../") && !url.starts_with("./")) return url;
  while (parent.ends_with('/')) parent.pop_back();
  for (; url.starts_with("../") || url.starts_with("./"); url.erase(0, url.find('/') + 1)) {
    if (url[1] == '.') parent.resize(std::min(parent.find_last_of("/:"), parent.size()));
  }
  return parent + (util::contains(parent, "/") || parent.empty() ? "/" : ":") + url;
}

bool is_inside(const std::string& path) {
  return !path.empty() && !path.starts_with('/') && !util::has(util::split(path, '/'), "..");
}

// By path.
std::map<std::string, Submodule> submodules_at(const Clone& clone, const std::string& commit,
                                               const std::string& url) {
  constexpr std::size_t most_submodules = 1000;
  const auto list = clone.entries(commit, {".gitmodules"})[".gitmodules"];
  if (list.type != "blob") return {};
  std::map<std::string, Submodule> by_name;
  for (const auto& record :
       records_in(clone.git({"config", "-z", "--list", "--no-includes", "--blob", list.id}))) {
    const auto key = record.substr(0, record.find('\n'));
    if (!key.starts_with("submodule.") || key.size() == record.size()) continue;
    const auto name = key.substr(0, key.rfind('.')).substr(key.find('.')).erase(0, 1);
    const auto value = record.substr(key.size() + 1);
    if (key.ends_with(".url")) by_name[name].url = absolute_url(value, url);
    if (key.ends_with(".path"))
      by_name[name].path = value.substr(0, value.find_last_not_of('/') + 1);
  }
  if (by_name.size() > most_submodules)
    throw util::InputError("cannot read .gitmodules: it has over 1,000 submodules.");
  Strings paths;
  for (const auto& [name, each] : by_name) {
    if (is_inside(each.path) && is_inside(name)) paths.push_back(each.path);
  }
  auto entries = clone.entries(commit, paths);
  std::map<std::string, Submodule> found;
  for (const auto& [name, each] : by_name) {
    if (entries[each.path].type == "commit")
      found[each.path] = {name, each.path, each.url, entries[each.path].id};
  }
  return found;
}

struct SubmoduleWalk {
  static constexpr int deepest = 3, most_fetches = 20;
  const std::vector<core::PinRule>& rules;
  const FetchPolicy& fetch_policy;
  std::vector<core::Pin> pins;
  int fetches = 0;

  void add(const Clone& clone, const std::map<std::string, Submodule>& submodules,
           std::map<std::string, Submodule> others, const std::string& prefix, int depth) {
    for (const auto& [path, submodule] : submodules) {
      const auto whole = prefix + path;
      if (names_onednn(submodule.url) || names_onednn(path)) {
        pins.push_back(
            {whole, fs::path(path).filename(), RemoteRef{submodule.url, submodule.commit}.spec()});
      } else if (depth < deepest &&
                 (is_expected(whole) || (depth == 0 && !others[path].commit.empty() &&
                                         others[path].commit != submodule.commit))) {
        enter(clone, submodule, whole, depth);
      }
    }
  }

  [[nodiscard]] bool is_expected(const std::string& path) const {
    return util::fits_any(fs::path(path).filename(), {"*ideep*"}) ||
           std::ranges::any_of(rules, [&](auto& rule) {
             return rule.pattern.empty() && rule.file.starts_with(path + "/");
           });
  }

  std::optional<Clone> open(const Clone& parent, const Submodule& submodule, bool is_wanted) {
    const auto kept = parent.try_git({"rev-parse", "--git-common-dir"});
    for (const auto& folder :
         {parent.folder() / submodule.path, parent.folder() / kept / "modules" / submodule.name}) {
      std::error_code absent;
      if (!fs::exists(folder / ".git", absent) && !fs::exists(folder / "objects", absent)) continue;
      if (Clone own(folder); !own.commit_of(submodule.commit).empty()) return own;
    }
    const auto url = fetch_policy.permit(submodule.url, is_wanted);
    if (url.empty() || (!is_wanted && ++fetches > most_fetches)) return std::nullopt;
    auto fetched = Clone::partial(fetch_policy.scratch / util::short_digest(url), url, "blob:none",
                                  parent.settings());
    fetched.fetch({submodule.commit}, false);
    return fetched;
  }

  void enter(const Clone& parent, const Submodule& submodule, const std::string& path, int depth) {
    std::string cause = "it is at a URL that upgate may not fetch";
    try {
      if (const auto clone = open(parent, submodule, is_expected(path)))
        return add(*clone, submodules_at(*clone, submodule.commit, submodule.url), {}, path + "/",
                   depth + 1);
    } catch (const GitError& error) {
      cause = error.what();
      if (is_expected(path) && fetch_policy.will_retry) throw;
    }
    // Without a pin that states the problem, the result would be "no pin moved".
    if (is_expected(path)) {
      pins.push_back({.file = path,
                      .name = fs::path(path).filename(),
                      .problem = fmt::format("cannot look into commit {} of {}: {}",
                                             util::short_commit(submodule.commit), path, cause)});
    }
  }
};

}  // namespace

FetchPolicy server_fetch_policy(const fs::path& scratch, const std::string& clone_url,
                                bool will_retry) {
  return {scratch, clone_url,
          [root = root_of_url(clone_url)](const std::string& typed, bool /*is_expected*/) {
            auto url = without_ssh(without_ssh(typed, "github.com"), system::host_of(root));
            return url.starts_with(root) || url.starts_with("https://github.com/") ? url : "";
          },
          will_retry};
}

std::vector<core::Pin> submodule_pins(const Clone& clone, const std::string& commit,
                                      const std::string& other,
                                      const std::vector<core::PinRule>& rules,
                                      const FetchPolicy& fetch_policy) {
  SubmoduleWalk walk{rules, fetch_policy};
  std::map<std::string, Submodule> others;
  if (!other.empty()) others = submodules_at(clone, other, fetch_policy.url);
  walk.add(clone, submodules_at(clone, commit, fetch_policy.url), others, "", 0);
  return walk.pins;
}

}  // namespace upgate::forge
