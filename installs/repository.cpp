#include "installs/repository.hpp"

#include <fmt/format.h>

#include "installs/build_step.hpp"
#include "system/files.hpp"
#include "system/git.hpp"
#include "system/run.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::installs {
using system::git;
namespace {

std::string url_of(const core::Spec& spec) {
  if (spec.url.empty()) return core::upstream_url;
  std::error_code ignored;
  return fs::is_directory(spec.url, ignored) ? fs::canonical(spec.url).string() : spec.url;
}

// The name ignores credentials in the URL, since CI tokens change with every run.
std::string mirror_name(core::Spec spec) {
  spec.url = url_of(spec);
  spec.name.clear();
  return util::short_digest(spec.text());
}

}  // namespace

// For commands that need no network, and so fail only if the disk or the mirror does.
std::string Repository::run_git(const fs::path& folder, const Strings& arguments) const {
  const auto output = system::run(git(folder, arguments));
  if (output.exit.ok()) return output.out;
  system::throw_if_disk_full(folder);
  throw util::Error(
      "git failed in the cache: {}\nIts copy of the repository may be damaged. Remove "
      "{}, and run this again.",
      first_error(output.err), mirror_.folder.string());
}

Repository::Repository(const core::Spec& spec, const Cache& cache, util::Progress& progress)
    : spec_(spec),
      url_(url_of(spec)),
      progress_(progress),
      mirror_(cache.claim(Area::repositories, mirror_name(spec), system::FileLock::Mode::exclusive,
                          progress)) {
  fs::create_directories(mirror_.folder);
  system::remove_stale_git_locks(mirror_.folder);
  run_git(mirror_.folder, {"init", "--quiet", "--bare"});
}

std::optional<std::string> Repository::find(const std::string& ref) const {
  auto found = try_git({"rev-parse", "--verify", "--quiet", ref + "^{commit}"});
  return found.empty() ? std::nullopt : std::optional(std::move(found));
}

std::string Repository::try_git(const Strings& arguments) const {
  const auto answer = system::run(git(mirror_.folder, arguments));
  return answer.exit.ok() ? util::trim(answer.out) : "";
}

std::string Repository::newest(const std::string& refs) const {
  const auto names =
      util::words(run_git(mirror_.folder, {"for-each-ref", "--count=8", "--sort=-creatordate",
                                           "--format=%(refname:short)", refs}));
  return names.empty() ? "none" : util::join(names, ", ");
}

std::string Repository::resolve() {
  const auto& ref = spec_.name;
  const auto find_commit = [&] { return core::looks_like_commit(ref) ? find(ref) : std::nullopt; };
  // A commit never moves; a branch, and even a tag, may have.
  if (const auto commit = find_commit(); commit && commit->starts_with(util::lower(ref))) {
    return *commit;
  }

  const auto machine = share_machine(progress_);
  progress_.begin("Fetching " + spec_.text());
  const auto fetch = [&](Strings refspecs) {
    refspecs.insert(refspecs.begin(), {"fetch", "--quiet", "--prune", "--update-shallow",
                                       "--no-write-fetch-head", "--", url_});
    return system::run(git(mirror_.folder, refspecs));
  };
  const auto fetched = fetch({"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"});
  if (const auto tagged = find("refs/tags/" + ref)) {
    if (!fetched.exit.ok()) {
      progress_.warn(fmt::format("cannot fetch {}; using the tag as last fetched", spec_.text()));
    }
    return *tagged;
  }
  if (!fetched.exit.ok()) {
    system::throw_if_disk_full(mirror_.folder);
    run_git(mirror_.folder, {"rev-list", "--quiet", "--no-walk", "--all"});
    throw util::Error(
        "cannot fetch {}: {}\nCheck the URL and the network. A local clone works too: "
        "git:DIR#REF.",
        spec_.text(), util::split(fetched.err, '\n').front());
  }
  if (const auto head = find("refs/heads/" + ref)) return *head;
  if (const auto commit = find_commit()) return *commit;
  // HEAD, a pull request's ref, or a commit that is on no branch.
  if (fetch({fmt::format("+{}:refs/upgate/asked", ref)}).exit.ok()) {
    if (const auto asked = find("refs/upgate/asked")) return *asked;
  }
  throw util::VersionError(
      "cannot use {}: the repository has no tag, branch or commit '{}'.\n"
      "Its newest tags: {}.\nIts newest branches: {}.",
      spec_.text(), ref, newest("refs/tags"), newest("refs/heads"));
}

void Repository::check_syntax(const Patch& patch) const {
  const system::ScratchFolder scratch(mirror_.folder / "scratch");
  system::write_file(scratch.path() / "patch", patch.text);
  const auto read =
      system::run(git(mirror_.folder, {"apply", "--numstat", scratch.path() / "patch"}));
  if (read.exit.ok()) return;
  throw util::InputError(
      "cannot read the patch {}: {}\nIt is cut short or was edited; make it again with 'git diff'.",
      patch.name, first_error(read.err));
}

std::string Repository::read(const std::string& commit, const Strings& files) const {
  return util::join(files, "", [&](const std::string& file) {
    return system::run(git(mirror_.folder, {"cat-file", "blob", commit + ":" + file})).out;
  });
}

void Repository::check_out(const std::string& commit, const fs::path& folder) const {
  system::reset_folder(folder);
  run_git(folder, {"init", "--quiet"});
  run_git(folder, {"-c", "protocol.version=2", "fetch", "--quiet", "--depth=1", "--",
                   mirror_.folder, commit});
  run_git(folder, {"checkout", "--quiet", "--detach", commit});
}

}  // namespace upgate::installs
