#include "workloads/file.hpp"

#include <algorithm>

#include "cases/shell_words.hpp"
#include "util/aliases.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/batch.hpp"
#include "workloads/input.hpp"
#include "workloads/log/reader.hpp"
#include "workloads/onnx/reader.hpp"
#include "workloads/own_outputs.hpp"
#include "workloads/saved.hpp"

namespace upgate::workloads {
namespace {

constexpr auto how_to_record =
    "To record a log, run the model with ONEDNN_VERBOSE=1 (before oneDNN 2.5, DNNL_VERBOSE=1; "
    "before 1.1, MKLDNN_VERBOSE=1) and keep its standard output, or run: upgate workload record "
    "-- COMMAND";

bool is_empty(const core::Workload& workload) {
  return workload.cases.empty() && workload.facts.skipped.empty();
}

struct Text {
  std::string kept;  // of a log or a large file, only the start
  bool is_log = false, is_large = false;
};

// oneDNN's first line may come after any amount of other output, and the standard input cannot be
// read twice. So the text is kept until it turns out to be a log.
Text read_lines(Input& input, LogReader& log) {
  Text text;
  while (const auto line = input.line()) {
    // A batch file may quote a log in a comment, and a container's build starts each line with #.
    if (log.read(*line) && !line->starts_with('#')) text.is_log = true;
    text.is_large = text.is_large || text.kept.size() + line->size() > largest_saved_file;
    if ((text.is_log || text.is_large) && text.kept.size() >= report_start_size) continue;
    text.kept += cases::without_escapes(*line);
    if (!input.is_mid_line()) text.kept += '\n';
  }
  return text;
}

core::Workload read_text(const std::string& file, Input& input) {
  LogReader log;
  auto [text, is_log, is_large] = read_lines(input, log);
  refuse_if_report(text, file);  // a report may quote lines of logs
  auto logged = std::move(log).finish();
  if (input.is_cut_short()) {
    if (!is_log)
      throw util::InputError("cannot read '{}': its gzip data is cut short. Copy it again.", file);
    logged.facts.notes.emplace_back("the gzip data is cut short, and what followed is not counted");
  }
  if (!is_log && !is_large) {
    if (const auto start = text.find('{');
        start < text.find("\"cases\"") && util::contains(text, "\"cases\"") && is_empty(logged)) {
      // A title or a Markdown fence may stand around the JSON. Blanking keeps the line numbers.
      std::replace_if(
          text.begin(), text.begin() + static_cast<std::ptrdiff_t>(start),
          [](char c) { return c != '\n'; }, ' ');
      return read_saved(text.substr(0, text.rfind("\n```")), file);
    }
    is_large = text.size() > largest_text_file;
  }
  if (!is_log && !is_large) {
    try {
      if (auto listed = read_batch(text, file); !listed.cases.empty() || is_empty(logged))
        logged = std::move(listed);
    } catch (const util::InputError& error) {
      if (is_empty(logged))
        throw util::InputError("{}\nIf it is meant as a log, it has no execution lines. {}",
                               error.what(), how_to_record);
    }
  }
  if (!is_empty(logged)) return logged;
  throw util::InputError(
      "'{}' has no execution lines of oneDNN{}.\n{}", file,
      is_log     ? ", only others such as creations"
      : is_large ? ", and is over the 16 MB of a benchdnn file or the 64 MB of a saved workload"
                 : " and no benchdnn lines",
      how_to_record);
}

}  // namespace

core::Workload read_file(const std::string& file, const core::DynamicDims& dims) {
  Input input(file);
  // An ONNX file starts with the protobuf key of its version, a byte that no text starts with.
  const bool is_onnx = input.start().starts_with('\x08') || util::lower(file).ends_with(".onnx");
  auto workload = is_onnx ? read_onnx(input, file, dims) : read_text(file, input);
  workload.name = file == "-" ? "/dev/stdin" : file;
  workload.id = fs::path(workload.name).lexically_normal();
  return workload;
}

}  // namespace upgate::workloads
