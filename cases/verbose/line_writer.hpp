#pragma once
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cases/case.hpp"
#include "cases/primitives.hpp"
#include "cases/verbose/record.hpp"

// Turns an execution line of a verbose log into the case that replays it.
namespace upgate::cases::verbose {

// Writes a case's line one option at a time. The records of the primitive and of the attributes
// say which options. Everything here throws Unreplayable.
class LineWriter {
 public:
  explicit LineWriter(Record logged);

  // Also throws CaseError if the line is refused, and InputError if the logged sizes are damaged.
  Case write();

  // Of two values for one option, the later counts.
  void add(std::string_view option, const std::string& value);
  void add_direction(const char* option = "dir");
  // Adds --strides, if any of the memories with these names has strides.
  void add_strides(const Strings& names);
  // Adds --sdt, --ddt, --stag and --dtag.
  void add_sides(const std::string& source_tag, const std::string& destination_tag);

  [[nodiscard]] const Memory& memory(const std::string& name) const { return record.memory(name); }
  // A field of the auxiliary column, such as "alg". A field that is never asked for gets a note.
  std::string auxiliary(const std::string& key, const std::string& usual = "");

  // A note says how the replay differs from the logged call.
  void note(std::string_view text) { notes.emplace_back(text); }
  void note(const Memory& memory, const std::string& difference);

  Record record;  // a primitive may bring it to a newer form
  const Primitive& primitive;
  Strings notes;
  std::map<std::string, Strings> attributes;  // each attribute's entries
  // Comparisons with the log that have to wait until the case is parsed.
  std::vector<std::function<void(const Problem&)>> checks;

 private:
  void add_attributes();
  void note_unread();

  std::map<std::string, std::string> auxiliary_, unread_;
  std::string options_;
  bool has_direction_ = false;
};

// The note for a memory that has strides but no gaps, and so runs without its strides.
inline constexpr auto unit_strides = "some strides on axes of size 1 are left out";

[[noreturn]] void refuse_attribute(const std::string& name);

}  // namespace upgate::cases::verbose
