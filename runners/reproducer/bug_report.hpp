#pragma once
#include <optional>

#include "runners/search/revision.hpp"

namespace upgate::runners {

// Shrinks the comparison's one case while the candidate fails at it in the same way and the
// baseline does not, writes a program that shows it, and tries that on both. A matter of speed is
// not shrunk. The ends may be one version. Empty if the candidate has no such finding; throws
// InputError if a version is unusable.
[[nodiscard]] std::optional<core::BugReport> report_bug(Comparison comparison,
                                                        const core::Sides<Revision>& ends,
                                                        const installs::Cache& cache,
                                                        util::Progress& progress);

}  // namespace upgate::runners
