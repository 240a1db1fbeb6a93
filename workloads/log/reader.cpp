#include "workloads/log/reader.hpp"

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <cstring>
#include <utility>

#include "cases/shell_words.hpp"
#include "cases/verbose/line_writer.hpp"
#include "util/text.hpp"
#include "workloads/log/time.hpp"

namespace upgate::workloads {
namespace {

constexpr std::string_view marker = "_verbose,";
constexpr auto none = std::string_view::npos;
constexpr std::size_t longest_record = 32 << 10, most_known_bytes = 16 << 20, most_versions = 16;
constexpr int most_wrapped_lines = 32;
constexpr auto cut_short = "the line is cut short";

// Every byte of a log is searched, and memmem is several times as quick as string_view::find.
std::size_t find(std::string_view text, std::string_view part) {
  const auto* found =
      static_cast<const char*>(memmem(text.data(), text.size(), part.data(), part.size()));
  return found == nullptr ? none : found - text.data();
}

Tally::Count& skip_gpu_call(Tally& tally) {
  return tally.skip("it ran on a GPU", core::SkipKind::on_gpu);
}

// A reorder names two engines, as in "cpu2gpu".
bool is_on_gpu(std::string_view columns) {
  return !columns.starts_with("cpu") || columns.starts_with("cpu2");
}

// Takes a column off the front. Empty if no comma ends it.
std::optional<std::string_view> column(std::string_view& rest) {
  const auto comma = rest.find(',');
  if (comma == none) return std::nullopt;
  return std::exchange(rest, rest.substr(comma + 1)).substr(0, comma);
}

// Removes a prefix that every line of the file has, such as a timestamp. `before` is the prefix of
// the record's first line, and may differ in its digits.
std::string_view without_prefix(std::string_view line, std::string_view before) {
  const auto shape = [](char c) { return util::is_digit(c) ? '0' : c; };
  const auto common = std::ranges::mismatch(line, before, {}, shape, shape).in1 - line.begin();
  const auto space = line.substr(0, common).find_last_of(" \t>");
  line.remove_prefix(space == none ? 0 : space + 1);
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

// A log that went through a spreadsheet may have other separators, and quotes. Returns the line
// with plain commas, or nothing if it has them already. "_verbose" stands just before `end`.
std::string with_commas(std::string_view line, std::size_t end) {
  const auto after = line.substr(end + (line.substr(end).starts_with('"') ? 1 : 0));
  const bool is_plain = line.substr(end).starts_with(',') && !after.starts_with(", ");
  if (is_plain || after.find_first_of(",;\t") != 0 || !util::contains(line.substr(0, end), "dnn"))
    return {};
  const std::string text(line);
  const boost::escaped_list_separator<char> separator("", std::string(1, after[0]), "\"");
  std::string joined;
  for (const auto& cell : boost::tokenizer<boost::escaped_list_separator<char>>(text, separator))
    joined += util::trim(cell) + ',';
  joined.pop_back();
  return joined;
}

// Enters an execution line into the tally, as a case or as skipped.
Tally::Count& replay_columns(std::string_view columns, Tally& tally) {
  try {
    cases::verbose::LineWriter line(cases::verbose::parse_record(columns));
    const auto written = line.write();
    for (const auto& note : line.notes) tally.note(note);
    return tally.replay(written, {}, line.record.implementation);
  } catch (const cases::verbose::Unreplayable& refusal) {
    return tally.skip(refusal.what());
  } catch (const util::CaseError& error) {
    return tally.skip(error);
  } catch (const util::InputError&) {
    return tally.skip(cases::verbose::damaged_line);
  }
}

}  // namespace

bool LogReader::read(std::string_view line) {
  std::string plain;
  if (line.find('\x1b') != none) line = plain = cases::without_escapes(line);
  const auto name = marker.substr(0, marker.size() - 1);
  auto at = find(line, name);
  const auto respelled = at == none ? "" : with_commas(line, at + name.size());
  if (!respelled.empty()) line = respelled;
  if (at != none && (!respelled.empty() || !line.substr(at).starts_with(marker)))
    at = find(line, marker);
  if (at == none) {
    if (open_) {
      go_on(*open_, line);
    } else if (find(line, "exec,cpu,") != none) {
      add_call(tally_.skip(cut_short), log::last_time(line));
    }
    return false;
  }
  for (auto rest = line; at != none;) {
    close();
    const auto before = rest.substr(0, at);
    rest.remove_prefix(at + marker.size());
    at = find(rest, marker);
    const auto text = rest.substr(0, std::min(at, longest_record));
    if (!take(before, text)) open_ = {std::string(before), std::string(without_prefix(text, {}))};
  }
  return true;
}

void LogReader::go_on(Open& open, std::string_view line) {
  const auto more = without_prefix(line, open.before);
  // Once a record has all its columns, only its time can continue in the next line.
  const bool belongs =
      !take(open.before, open.text, false) || more.find_first_not_of("0123456789.,e-") == none;
  if (!belongs || ++open.lines > most_wrapped_lines ||
      open.text.size() + more.size() > longest_record)
    return close();
  open.text += more;
}

void LogReader::close() {
  if (!open_) return;
  const auto& open = *open_;
  // A record that is cut before "exec" may be a creation, and is not counted.
  if (!take(open.before, open.text) && util::contains(open.text, "exec"))
    tally_.skip(cut_short).add(1);
  open_.reset();
}

bool LogReader::take(std::string_view before, std::string_view text, bool counting) {
  if (before.ends_with('\\')) before.remove_suffix(1);
  bool of_graph = before.ends_with("graph");
  // The format's version, a timestamp and the component may come first.
  for (int place = 0;; ++place) {
    const auto name = column(text);
    if (!name) return false;
    if (*name == "exec") break;
    // A failed check, or one of ACL's kernels inside a primitive that has its own line.
    if (name->starts_with("exec:")) return true;
    if (*name == "info" && counting) read_header(text);
    if (*name == "info" || name->starts_with("create") || place == 4) return true;
    of_graph = of_graph || *name == "graph";
  }
  if (of_graph) {
    if (text.find(',') == none) return false;
    if (counting)
      add_call(is_on_gpu(text) ? skip_gpu_call(tally_) : tally_.skip("a graph partition"),
               log::last_time(text));
    return true;
  }

  // 1.0 added a column for the engine. 1.1 added one for attributes, and renamed mkldnn to dnnl.
  const bool has_engine = text.starts_with("cpu") || text.starts_with("gpu");
  std::size_t count = !has_engine ? 6 : before.ends_with("mkldnn") ? 7 : 8;
  auto rest = text;
  for (std::size_t place = 0; place < count; ++place) {
    const auto cell = column(rest);
    if (!cell) return false;
    // 2.7's GEMM functions have their problem where later releases have an empty column.
    if (place == 6 && !cell->empty() && text.starts_with("cpu,gemm_api,")) count = 7;
  }
  if (counting)
    add_call(count_of(text.substr(0, text.size() - rest.size() - 1), count), log::time_at(rest));
  return true;
}

void LogReader::add_call(Tally::Count& count, std::optional<util::Milliseconds> time) {
  count.add(1, time.value_or(util::Milliseconds{}));
  (time ? has_times_ : lacks_times_) = true;
}

Tally::Count& LogReader::count_of(std::string_view columns, std::size_t count) {
  if (count > 6 && is_on_gpu(columns)) return skip_gpu_call(tally_);
  if (const auto found = known_.find(columns); found != known_.end()) return *found->second;
  const auto evictions = tally_.evictions();
  auto& counted = replay_columns(columns, tally_);
  if (known_bytes_ > most_known_bytes || tally_.evictions() != evictions) {
    known_.clear();
    known_bytes_ = 0;
  }
  known_bytes_ += columns.size() + sizeof(*known_.begin());
  return *(known_[std::string(columns)] = &counted);
}

void LogReader::read_header(std::string_view text) {
  const auto name = text.find("DNN");
  const auto start = text.find(" v", name);
  if (start == none || versions_.size() == most_versions) return;
  const auto version = text.substr(start + 2, 16);
  versions_.emplace(version.substr(0, version.find_first_not_of("0123456789.")));
}

core::Workload LogReader::finish() && {
  close();
  if (has_times_ && lacks_times_) tally_.note("some calls have no time that can be read");
  return std::move(tally_).finish();
}

}  // namespace upgate::workloads
