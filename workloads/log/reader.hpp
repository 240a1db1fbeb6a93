#pragma once
#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "workloads/log/busy_time.hpp"
#include "workloads/tally.hpp"

// The reader of oneDNN's verbose logs. cases/verbose/ turns each line that it finds into a case.
namespace upgate::workloads {

// Finds the execution lines of any era's verbose log among whatever else was printed, and counts
// them. Memory does not grow with the log's length.
class LogReader {
 public:
  // Returns whether the line holds anything of oneDNN's.
  bool read(std::string_view line);

  // The versions that the log's headers name, such as "3.7.2".
  [[nodiscard]] const std::set<std::string>& versions() const { return versions_; }
  // How long any call was running on the CPU; 0 unless the lines have timestamps.
  [[nodiscard]] util::Milliseconds busy_time() const { return busy_.total(); }
  // The workload has neither cases nor skipped calls if there were no executions.
  [[nodiscard]] core::Workload finish() &&;

 private:
  // A record that may go on in the next line.
  struct Open {
    std::string before, text;
    int lines = 1;
  };
  // A call that a later line may show to have run inside a graph partition.
  struct Recent {
    std::string_view columns;  // a key of `known_`
    Tally::Count* count;
    util::Milliseconds time;
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  // `before` is the line up to "_verbose,", and `text` the rest. False if columns are missing.
  bool take(std::string_view before, std::string_view text, bool counting = true);
  void go_on(Open& open, std::string_view line);
  void close();
  void read_header(std::string_view text);
  void add_primitive(std::string_view columns, std::optional<util::Milliseconds> time);
  void add_partition(std::string_view columns, std::optional<util::Milliseconds> time);
  void forget_lines();
  void add_call(Tally::Count& count, std::optional<util::Milliseconds> time);

  Tally tally_;
  // Lines that need not be parsed again. The map is emptied when it is full.
  std::unordered_map<std::string, Tally::Count*, Hash, std::equal_to<>> known_;
  std::size_t known_bytes_ = 0;
  std::deque<Recent> recent_;
  bool has_times_ = false, lacks_times_ = false, has_primitives_ = false;
  std::optional<Open> open_;
  std::set<std::string> versions_;
  core::Provenance provenance_;
  std::optional<int> threads_;
  log::BusyTime busy_;
};

}  // namespace upgate::workloads
