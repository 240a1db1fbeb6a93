#include "runners/search/revision.hpp"

#include <fmt/core.h>

#include "installs/commit_path.hpp"
#include "installs/sources.hpp"
#include "runners/compare/environments.hpp"
#include "runners/worker/toolchain.hpp"
#include "util/digest.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::runners {

std::string Revision::recipe() const {
  auto text = util::join(spec.cmake_options, "\n") + "\n" + spec.acl;
  for (const auto& files : {spec.patches, spec.acl_patches}) {
    for (const auto& file : files) text += "\n" + util::sha256_of_file(file);
  }
  return text;
}

core::Tried Revision::tried(const core::InstallFacts& facts) const {
  Strings extras;
  if (const auto count = spec.patches.size() + spec.acl_patches.size(); count > 0)
    extras.push_back(fmt::format("{} patch{}", count, count == 1 ? "" : "es"));
  if (!spec.acl.empty()) extras.push_back("ACL " + core::parse_acl(spec.acl).name);
  return {label, facts.version, facts.commit, facts.sha256, util::join(extras, ", ")};
}

namespace {

Revision locate_one(const core::Spec& spec, const Comparison& comparison,
                    const installs::Cache& cache, util::Progress& progress) {
  Revision revision{spec, spec.text()};
  if (spec.is_environment()) {
    revision.id = environment_for(spec, comparison, cache, progress).key;
    revision.is_release =
        spec.source == core::Source::pypi &&
        !util::fits_any(spec.name, {"*==*rc*", "*==*dev*", "*==*[0-9][ab][0-9]*"});
    return revision;
  }
  auto built = built_for(core::find_target(comparison.target, comparison.targets), spec);
  if (spec.source == core::Source::git) {
    installs::Repository repository(spec, cache, progress);
    // Naming the commit, and not the ref, avoids a second fetch.
    built.name = revision.id = repository.resolve();
    const auto release = installs::release_at(repository, revision.id);
    revision.is_release = !release.empty();
    if (spec.name != release) revision.spec.name = revision.id;
  }
  const auto pending = installs::resolve(built, cache, progress, comparison.confinement);
  if (spec.source == core::Source::git) return revision;
  const auto install = pending();
  revision.id = install.key;
  // Packagers mark release candidates and snapshots in the package's version.
  revision.is_release = spec.source != core::Source::prefix &&
                        !util::fits_any(install.manifest.origin, {"*[0-9~.]rc*", "*[+~]git*"});
  return revision;
}

}  // namespace

std::vector<Revision> locate(const std::vector<core::Spec>& specs, const Comparison& comparison,
                             const installs::Cache& cache, util::Progress& progress,
                             std::vector<core::NotTested>* skipped) {
  std::vector<Revision> revisions;
  for (const auto& spec : specs) {
    try {
      revisions.push_back(locate_one(spec, comparison, cache, progress));
    } catch (const util::VersionError& error) {
      if (skipped == nullptr || specs.size() - skipped->size() <= 2) throw;
      skipped->push_back({spec.text(), util::replace_all(error.what(), "\n", " ")});
    }
  }
  return revisions;
}

}  // namespace upgate::runners
