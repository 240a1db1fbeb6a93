#include "system/sandbox.hpp"

#include "system/run.hpp"
#include "util/ranges.hpp"

namespace upgate::system {
namespace {

// Sorted by the path inside, so that a folder is mounted before its subfolders. The mount of an
// empty folder has no source.
using Mounts = std::map<fs::path, Strings>;

Mounts mounts_of(const Sandbox& sandbox) {
  Mounts mounts{{"/tmp", {"--tmpfs"}}};
  for (const char* path : {"/usr", "/bin", "/sbin", "/lib", "/lib64", "/opt", "/etc/alternatives",
                           "/etc/ld.so.cache"}) {
    mounts[path] = {"--ro-bind-try", path};
  }
  // These stay links, so that replacing or hiding a file under /usr affects every path to it.
  for (const std::string path : {"/bin", "/sbin", "/lib", "/lib64"}) {
    if (fs::weakly_canonical(path) == "/usr" + path) mounts[path] = {"--symlink", "usr" + path};
  }
  for (const auto& [inside, outside] : sandbox.readable) mounts[inside] = {"--ro-bind", outside};
  for (const auto& [inside, outside] : sandbox.writable) mounts[inside] = {"--bind", outside};
  // A folder may be shown under another name, or by way of a link.
  for (const auto& [inside, mount] : Mounts(mounts)) {
    for (const auto& hidden : sandbox.confinement.hidden) {
      if (!mount[0].starts_with("--ro-bind") && mount[0] != "--bind") continue;
      if (!fs::exists(hidden)) continue;
      const auto part = fs::canonical(hidden).lexically_relative(fs::weakly_canonical(mount[1]));
      if (*part.begin() != "..") mounts[part == "." ? inside : inside / part] = {"--tmpfs"};
    }
  }
  return mounts;
}

}  // namespace

Invocation Sandbox::command(const Strings& arguments) const {
  Invocation command{
      .arguments = {find_debian_tool("bwrap", "bubblewrap"), "--unshare-all", "--die-with-parent",
                    "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev", "--chdir", directory},
      .environment = {{"PATH", search_path}, {"HOME", "/tmp"}, {"LC_ALL", "C"}},
      .inherits_environment = false,
      .memory = confinement.memory,
      .is_sandboxed = true};
  auto& line = command.arguments;
  for (const auto& [inside, mount] : mounts_of(*this)) {
    util::append(line, mount);
    line.push_back(inside);
  }
  // Not in bubblewrap's own environment, where LD_LIBRARY_PATH would let code out.
  for (const auto& [name, value] : environment) util::append(line, {"--setenv", name, value});
  line.emplace_back("--");
  util::append(line, arguments);
  return command;
}

bool Sandbox::shows(const fs::path& inside) const {
  const auto mounts = mounts_of(*this);
  for (auto path = inside.lexically_normal(); path.has_relative_path(); path = path.parent_path()) {
    if (const auto found = mounts.find(path); found != mounts.end())
      return found->second.size() > 1;
  }
  return false;
}

void check_sandbox() {
  const auto probe = run(Sandbox{}.command({"true"}));
  if (probe.exit.ok()) return;
  throw std::runtime_error(
      "cannot start the sandbox that builds run in: " + probe.err +
      "Allow unprivileged user namespaces on this machine or container, or build oneDNN yourself "
      "and name it with prefix:DIR.\nOn Ubuntu: sysctl "
      "kernel.apparmor_restrict_unprivileged_userns=0. "
      "In Docker: --security-opt seccomp=unconfined, apparmor=unconfined and "
      "systempaths=unconfined.");
}

bool sandbox_failed(const std::string& errors) { return errors.starts_with("bwrap: "); }

}  // namespace upgate::system
