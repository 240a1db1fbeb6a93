#pragma once
#include <optional>

#include "runners/search/revision.hpp"

// Makes a bug report that oneDNN's maintainers can use without upgate.
namespace upgate::runners {

// Shrinks the comparison's one case for as long as the candidate fails in the same way and the
// baseline does not. Then writes a program that shows the bug, and tries it on both versions. A
// slow case is not shrunk. Both ends may be the same version. Returns nothing if the candidate has
// no bug in the case. Throws InputError if a version is unusable.
[[nodiscard]] std::optional<core::BugReport> report_bug(Comparison comparison,
                                                        const core::Sides<Revision>& ends,
                                                        const installs::Cache& cache,
                                                        util::Progress& progress);

}  // namespace upgate::runners
