#pragma once
#include "server/pages/page.hpp"

// Makes a page's reproducers run on the reader's machine, which lacks the server's workloads.
namespace upgate::server {

// The reproducer, with the named workload piped into it from `path` of this server.
[[nodiscard]] std::string with_download(const Call& call, const std::string& reproducer,
                                        const std::string& workload, const std::string& path,
                                        bool is_private);

// Does that for each finding that needs a workload file. `links` lead to the review.
void add_downloads(const Call& call, const dashboards::Links& links, core::Report& report);

// The workload as a saved file: its upload, or else its cases and calls as the report has them.
// Throws HttpError if the report does not show it.
[[nodiscard]] std::string workload_file(const Call& call, const core::Review& review,
                                        const std::string& name);

}  // namespace upgate::server
