#include "workloads/log/reader.hpp"

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <cstring>
#include <utility>

#include "cases/shell_words.hpp"
#include "cases/verbose/line_writer.hpp"
#include "cases/verbose/partition.hpp"
#include "util/text.hpp"
#include "workloads/log/header.hpp"
#include "workloads/log/time.hpp"

namespace upgate::workloads {
namespace {

constexpr std::string_view marker = "_verbose,";
constexpr auto none = std::string_view::npos;
constexpr std::size_t longest_record = 32 << 10, most_known_bytes = 16 << 20, most_versions = 16;
constexpr std::size_t most_inner_calls = 1 << 16;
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
  std::string_view timestamp;
  for (int place = 0;; ++place) {
    const auto name = column(text);
    if (!name) return false;
    if (*name == "exec") break;
    // A failed check, or one of ACL's kernels inside a primitive that has its own line.
    if (name->starts_with("exec:")) return true;
    if (*name == "info" && counting) read_header(text);
    if (*name == "info" || name->starts_with("create") || place == 4) return true;
    of_graph = of_graph || *name == "graph";
    if (!name->empty() && util::is_digit(name->front())) timestamp = *name;
  }
  const auto add = [&](auto adder, std::string_view columns, bool on_gpu,
                       std::optional<util::Milliseconds> time) {
    if (on_gpu) return add_call(skip_gpu_call(tally_), time);
    (this->*adder)(columns, time);
    if (const auto start = timestamp.empty() ? std::nullopt : util::parse_number<double>(timestamp);
        start && time)
      busy_.add(util::Milliseconds(*start), *time);
  };
  if (of_graph) {
    if (text.find(',') == none) return false;
    if (counting) add(&LogReader::add_partition, text, is_on_gpu(text), log::last_time(text));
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
    add(&LogReader::add_primitive, text.substr(0, text.size() - rest.size() - 1),
        count > 6 && is_on_gpu(text), log::time_at(rest));
  return true;
}

void LogReader::add_call(Tally::Count& count, std::optional<util::Milliseconds> time) {
  count.add(1, time.value_or(util::Milliseconds{}));
  (time ? has_times_ : lacks_times_) = true;
}

void LogReader::forget_lines() {
  known_.clear();
  known_bytes_ = 0;
  recent_.clear();
}

void LogReader::add_primitive(std::string_view columns, std::optional<util::Milliseconds> time) {
  auto found = known_.find(columns);
  if (found == known_.end()) {
    const auto evictions = tally_.evictions();
    auto& counted = replay_columns(columns, tally_);
    if (known_bytes_ > most_known_bytes || tally_.evictions() != evictions) forget_lines();
    known_bytes_ += columns.size() + sizeof(*known_.begin());
    found = known_.emplace(columns, &counted).first;
  }
  add_call(*found->second, time);
  has_primitives_ = true;
  if (recent_.size() == most_inner_calls) recent_.pop_front();
  recent_.push_back({found->first, found->second, time.value_or(util::Milliseconds{})});
}

// A partition's line follows those of its primitives. Attention is counted in their place, and any
// other partition only through them.
void LogReader::add_partition(std::string_view columns, std::optional<util::Milliseconds> time) {
  const auto attention = cases::verbose::logged_attention(columns);
  if (!attention) {
    recent_.clear();
    if (has_primitives_ && util::contains(columns, ",dnnl_backend"))
      return tally_.note("graph partitions other than attention run as their primitives");
    return add_call(tally_.skip("a graph partition"), time);
  }
  // Each thread may run primitives of its own for as long as the partition takes.
  auto room = time.value_or(util::Milliseconds{}) * threads_.value_or(1024);
  for (; !recent_.empty(); recent_.pop_back()) {
    const auto& [inner, count, took] = recent_.back();
    room -= took;
    if (room.count() < 0 || !attention->may_contain(inner)) break;
    count->take_back(took);
  }
  recent_.clear();
  for (const auto& note : attention->notes) tally_.note(note);
  const auto evictions = tally_.evictions();
  add_call(tally_.replay(attention->replay, {}, cases::verbose::partition_kernel(columns)), time);
  if (tally_.evictions() != evictions) forget_lines();
}

// Of several processes in one log, the first counts.
void LogReader::read_header(std::string_view text) {
  const auto version = log::version_in(text);
  if (!version.empty() && versions_.size() < most_versions) versions_.insert(version);
  if (provenance_.version.empty()) provenance_.version = version;
  if (provenance_.threading.empty()) provenance_.threading = log::threading_in(text);
  if (provenance_.isa.empty()) provenance_.isa = log::isa_in(text);
  if (!threads_) threads_ = log::threads_in(text);
}

core::Workload LogReader::finish() && {
  close();
  if (has_times_ && lacks_times_) tally_.note("some calls have no time that can be read");
  auto workload = std::move(tally_).finish();
  if (provenance_ != core::Provenance{}) workload.facts.recorded = provenance_;
  return workload;
}

}  // namespace upgate::workloads
