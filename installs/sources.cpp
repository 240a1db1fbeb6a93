#include "installs/sources.hpp"

#include <memory>

namespace upgate::installs {
namespace {
PendingInstall ready(Install install) {
  return [held = std::make_shared<Install>(std::move(install))] { return std::move(*held); };
}
}  // namespace

PendingInstall resolve(const core::Spec& spec, const Cache& cache, util::Progress& progress,
                       const std::optional<system::Confinement>& confinement) {
  switch (spec.source) {
    case core::Source::debian:
      return ready(from_debian(spec, cache, progress));
    case core::Source::conda:
      return ready(from_conda(spec, cache, progress));
    case core::Source::prefix:
      return ready(from_prefix(spec, cache, progress));
    case core::Source::git:
      break;
  }
  return from_git(spec, cache, progress, confinement);
}

}  // namespace upgate::installs
