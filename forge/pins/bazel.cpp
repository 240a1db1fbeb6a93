#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "forge/pins/finders.hpp"
#include "forge/pins/options.hpp"
#include "forge/pins/remote_ref.hpp"
#include "forge/pins/starlark.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::forge {
namespace {

Strings values_of(const Keywords& call, const std::string& keys) {
  Strings values;
  for (const auto& key : util::words(keys)) util::append(values, util::value_or(call, key));
  return values;
}

std::string value_of(const Keywords& call, const std::string& keys) {
  const auto values = values_of(call, keys);
  return values.empty() ? "" : values.front();
}

// Empty unless the call fetches the library that `is_named` recognises.
std::optional<RemoteRef> fetched_ref(const Keywords& call, bool (*is_named)(const std::string&)) {
  const auto urls = values_of(call, "url urls");
  auto folder = value_of(call, "strip_prefix");
  folder.resize(std::min(folder.find('/'), folder.size()));
  // Mirrors come first, and the source last.
  for (const auto& url : std::views::reverse(urls)) {
    if (auto source = archive_ref(url); source && is_named(source->url)) return source;
  }
  if (const auto remote = value_of(call, "remote"); is_named(remote))
    return RemoteRef{remote, value_of(call, "commit tag branch")};
  // A team's own copy of upstream's archive, which unpacks to a folder such as oneDNN-3.7.3.
  if (urls.empty() || !is_named(folder)) return std::nullopt;
  return RemoteRef{"", ref_of_version(folder.substr(folder.find('-', 4) + 1))};
}

// The paths that a label may mean. A label starts at its workspace's root, which is some folder
// above the file. A repository that was copied out of another may still use the other's labels.
Strings paths_of(const std::string& label, const fs::path& file) {
  const auto root = label.find("//");
  const fs::path path =
      util::replace_all(root == std::string::npos ? label : label.substr(root + 2), ":", "/");
  Strings paths;
  for (auto rest = path.relative_path().lexically_normal();
       !rest.empty() && *rest.begin() != ".." && paths.size() < 256;
       rest = rest.lexically_relative(*rest.begin())) {
    for (auto folder = file; !folder.empty() && paths.size() < 256;)
      paths.push_back((folder = folder.parent_path()) / rest);
    if (std::distance(rest.begin(), rest.end()) <= 2) break;
  }
  // Such as @tsl//, for a workspace that is kept inside this one.
  if (const auto name = label.substr(0, root);
      name.starts_with('@') && util::is_word(name.substr(1), "_-"))
    util::append(paths, paths_of("//third_party/" + name.substr(1) + "/" + path.string(), file));
  return paths;
}

std::optional<std::string> file_of(const Clone& clone, const std::string& commit,
                                   const std::string& label, const fs::path& file) {
  const auto paths = paths_of(label, file);
  if (paths.empty()) return std::nullopt;
  auto entries = clone.entries(commit, paths);
  const auto path = std::ranges::find(paths, "blob", [&](auto& at) { return entries[at].type; });
  return path == paths.end() ? std::nullopt : std::optional(*path);
}

// Adds a/ and b/ to the patch's paths, since git applies a patch with -p1.
std::string with_prefixes(const std::string& patch) {
  auto lines = util::split(patch, '\n');
  for (std::size_t index = 0; index + 1 < lines.size(); ++index) {
    if (!lines[index].starts_with("--- ") || !lines[index + 1].starts_with("+++ ")) continue;
    for (const auto offset : {0, 1}) {
      auto& line = lines[index + offset];
      if (line.compare(4, 9, "/dev/null") != 0) line.insert(4, offset == 0 ? "a/" : "b/");
    }
  }
  std::erase_if(lines, [](auto& line) { return line.starts_with("diff --git "); });
  return util::join(lines, "\n");
}

void read_patches(const Clone& clone, const std::string& commit, const Keywords& call,
                  core::Pin& pin) {
  constexpr std::size_t most_patches = 100;
  // TensorFlow's own rule strips one folder, and Bazel's none unless it is told to.
  const bool is_bare = call.contains("patches") && value_of(call, "patch_strip") != "1" &&
                       !util::contains(util::join(values_of(call, "patch_args"), ""), "-p1");
  auto labels = values_of(call, "patch_file patches");
  std::erase(labels, "${None}");
  if (labels.size() > most_patches) throw util::InputError("a pin has over 100 patches");
  for (const auto& label : labels) {
    const auto path = file_of(clone, commit, label, pin.file);
    if (!path) {
      pin.problem = fmt::format("its patch {} is not in the repository", label);
      continue;
    }
    const auto text = clone.read(commit, *path).value_or("");
    pin.patches.of_onednn.push_back({*path, is_bare ? with_prefixes(text) : text});
  }
  if (call.contains("patch_cmds")) pin.unapplied.emplace_back("its patch_cmds");
}

std::size_t shared_length(const std::string& one, const std::string& other) {
  return std::ranges::mismatch(one, other).in1 - one.begin();
}

// TensorFlow holds a copy of XLA, so there may be several ACL pins. The nearest file wins.
void assign_acl(core::Pin& pin, const std::vector<core::Pin>& acls) {
  const auto name = "_" + util::replace_all(pin.name, "-", "_") + "_";
  if (util::fits_any(name, {"*_acl_*", "*aarch64*", "*arm64*", "*_arm_*"}))
    pin.architecture = core::aarch64;
  if (!util::fits_any(name, {"*_acl_*"}) || acls.empty()) return;
  const auto& acl = *std::ranges::max_element(
      acls, {}, [&](const core::Pin& each) { return shared_length(each.file, pin.file); });
  pin.acl = acl.acl;
  pin.patches.of_acl = acl.patches.of_onednn;
  if (!acl.problem.empty()) pin.problem = "of its ACL, " + acl.problem;
}

}  // namespace

std::vector<core::Pin> bazel_pins(const Clone& clone, const std::string& commit) {
  std::vector<core::Pin> pins;
  std::vector<core::Pin> acls;
  for (const auto& [file, text] :
       files_naming(clone, commit, {"*.bzl", "*WORKSPACE", "*WORKSPACE.b*", "*MODULE.bazel"})) {
    try {
      for (const auto& call : named_calls(text)) {
        const auto onednn = fetched_ref(call, names_onednn);
        const auto acl = fetched_ref(call, names_acl);
        if (!onednn && !acl) continue;
        if (pins.size() + acls.size() >= most_pins)
          throw util::InputError("there are over 100 pins");
        auto& pin = (onednn ? pins : acls).emplace_back(file, value_of(call, "name"));
        if (onednn) pin.spec = onednn->spec();
        if (acl && !onednn) pin.acl = acl->acl();
        read_patches(clone, commit, call, pin);
        if (const auto path = file_of(clone, commit, value_of(call, "build_file"), file))
          pin.options = options_in_build_file(clone.read(commit, *path).value_or(""));
        add_bazel_defaults(text, pin);
      }
    } catch (const util::InputError& error) {
      throw util::InputError("cannot read {}: {}.", file, error.what());
    }
  }
  for (auto& pin : pins) assign_acl(pin, acls);
  return pins;
}

}  // namespace upgate::forge
