#include "runners/commands/trace.hpp"

#include <fmt/format.h>

#include "installs/environment.hpp"
#include "runners/commands/runs.hpp"
#include "util/digest.hpp"
#include "util/text.hpp"
#include "workloads/input.hpp"
#include "workloads/log/reader.hpp"
#include "workloads/log/time.hpp"

namespace upgate::runners {
namespace {

// A primitive's line, cut around its step: "create:cache_miss", "exec" or the like.
struct StepLine {
  std::string_view head, columns;  // the columns are without the time
};

// A nested primitive is part of another, which has a line of its own.
std::optional<StepLine> line_of(std::string_view line, std::string_view step) {
  const auto start = line.find("_verbose,");
  const auto at = start == std::string_view::npos ? start : line.find(step, start);
  if (at == std::string_view::npos || line.substr(at + step.size()).starts_with('_')) return {};
  const auto first = line.find(',', at + 1), last = line.rfind(',');
  if (first >= last) return {};
  return StepLine{line.substr(0, at), line.substr(first + 1, last - first - 1)};
}

// The engine, the primitive and the implementation.
std::string kernel_of(std::string_view columns) {
  auto cells = util::split(columns, ',');
  cells.resize(3);
  return util::join(cells, ",");
}

std::string primitive_text(const std::string& head, const std::string& columns) {
  workloads::LogReader reader;
  reader.read(fmt::format("{},exec,{},1", head, columns));
  const auto read = std::move(reader).finish();
  if (read.layers.empty()) return columns;
  return fmt::format("{} ({})", read.cases.front().id, read.layers.front().implementation);
}

std::vector<fs::path> loaded_files(const std::vector<fs::path>& loader_logs) {
  std::vector<fs::path> files;
  std::set<std::string> known;
  for (const auto& log : loader_logs) {
    for (workloads::Input input(log); const auto line = input.line();) {
      for (const std::string_view sign : {"calling init: ", "initialize program: "}) {
        if (!util::contains(*line, sign)) continue;
        const std::string file(line->substr(line->find(sign) + sign.size()));
        if (known.insert(file).second) files.emplace_back(file);
      }
    }
  }
  return files;
}

std::string commit_in(std::string_view header) {
  constexpr std::string_view sign = "(commit ";
  const auto at = header.find(sign);
  if (at == std::string_view::npos) return {};
  header.remove_prefix(at + sign.size());
  header = header.substr(0, header.find(')'));
  return core::looks_like_commit(header) ? std::string(header) : "";
}

}  // namespace

Trace read_trace(const fs::path& log, const std::vector<fs::path>& loader_logs) {
  Trace trace{.loaded = loaded_files(loader_logs)};
  workloads::LogReader reader;
  for (workloads::Input input(log); const auto line = input.line();) {
    if (!reader.read(*line)) continue;
    if (line_of(*line, ",create"))
      trace.creating += workloads::log::last_time(*line).value_or(util::Milliseconds{});
    if (trace.commit.empty() && util::contains(*line, ",info,")) trace.commit = commit_in(*line);
  }
  trace.versions = reader.versions();
  trace.executing = reader.busy_time();
  trace.calls = std::move(reader).finish();
  // Before 2.2 there are no timestamps, so calls that overlap are added up.
  if (trace.executing.count() == 0)
    trace.executing = coverage_of(uses_of(trace.calls), trace.calls.facts.skipped).logged;
  return trace;
}

std::string unfinished_primitive(const fs::path& log) {
  constexpr std::size_t most_waiting = 1000;
  std::vector<std::pair<std::string, std::string>> waiting;  // each line's head and columns
  for (workloads::Input input(log); const auto line = input.line();) {
    if (const auto created = line_of(*line, ",create")) {
      if (waiting.size() == most_waiting) waiting.erase(waiting.begin());
      waiting.emplace_back(created->head, created->columns);
    } else if (const auto ran = line_of(*line, ",exec")) {
      // A primitive with run-time sizes has a * for each, and runs with numbers.
      std::erase_if(waiting, [&](auto& each) {
        return each.second == ran->columns || (util::contains(each.second, "*") &&
                                               kernel_of(each.second) == kernel_of(ran->columns));
      });
    }
  }
  return waiting.empty() ? "" : primitive_text(waiting.back().first, waiting.back().second);
}

void check_library(const Trace& trace, const core::InstallFacts& install) {
  bool is_loaded = false;
  for (const auto& file : trace.loaded) {
    const auto name = file.filename().string();
    std::error_code ignored;
    const bool is_ours = fs::equivalent(file, install.library, ignored);
    if (!is_ours && (name.starts_with("libdnnl") || name.starts_with("libmkldnn")))
      throw NotShown(
          "it loaded {}, and not {}'s library. Build it against each install with "
          "'build', and without an RPATH",
          file.string(), install.spec);
    is_loaded = is_loaded || is_ours;
  }
  if (!is_loaded)
    throw NotShown(
        "it never loaded {}'s library. It must link oneDNN dynamically and keep LD_LIBRARY_PATH; "
        "a framework with its own copy inside is compared as env:DIR or pypi:NAME==VERSION",
        install.spec);
  for (const auto& version : trace.versions) {
    if (version != install.version)
      throw NotShown("oneDNN {} ran in it, and {} is {}. It has a copy of its own", version,
                     install.spec, install.version);
  }
}

fs::path library_in(const Trace& trace) {
  // A library starts after those that it needs, which are large and have no oneDNN.
  for (const auto& file : std::views::reverse(trace.loaded)) {
    std::error_code absent;
    if (fs::is_regular_file(file, absent) && installs::holds_onednn(file))
      return fs::canonical(file);
  }
  return {};
}

void identify_library(const Trace& trace, core::InstallFacts& environment) {
  const auto library = library_in(trace);
  if (trace.versions.empty())
    throw NotShown(library.empty()
                       ? "it loaded no oneDNN"
                       : "its oneDNN printed no verbose header. It ran no primitive, or it hides "
                         "the standard output, as pytest does without -s");
  const auto header = trace.calls.facts.recorded.value_or(core::Provenance{});
  environment.version = fmt::to_string(fmt::join(trace.versions, " and "));
  environment.commit = trace.commit;
  environment.threading = header.threading;
  environment.isa = header.isa;
  environment.library = library;
  if (!library.empty()) environment.sha256 = util::sha256_of_file(library);
}

void check_primitives(const Trace& trace) {
  if (trace.calls.cases.empty() && trace.calls.facts.skipped.empty())
    throw NotShown(
        "it ran no primitive, or it hides oneDNN's standard output, as pytest does without -s");
}

}  // namespace upgate::runners
