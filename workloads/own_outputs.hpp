#pragma once
#include <string>
#include <string_view>

// Tells upgate's own outputs from workloads. They quote cases and lines of logs, which the readers
// would take for a model's calls.
namespace upgate::workloads {

// Only this many bytes at the start of a text are looked at.
inline constexpr std::size_t report_start_size = 256 << 10;

// Throws InputError if the text is a report in JSON, HTML, JUnit XML, Markdown or for a terminal.
void refuse_if_report(std::string_view text, const std::string& file);

}  // namespace upgate::workloads
