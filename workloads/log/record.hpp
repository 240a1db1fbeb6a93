#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "cases/problem.hpp"

// One execution line, with the notations of all eras brought to one.
namespace upgate::workloads::log {

struct Memory {
  std::string name;  // "src", "wei", "bia", "dst", "data", "src_iter", ...
  std::string type;
  std::string tag;           // empty if the layout is opaque
  std::string strides;       // empty if it is dense
  std::string mask;          // of a matmul's bias
  bool is_gradient = false;  // of the tensor that `name` says
  bool has_offset = false;   // it is a view into a larger tensor
  bool is_any = false;       // the library chose the layout
  bool marks_any = false;    // logs say that only from 3.2 on
  bool has_extra = false;    // it holds compensation behind its values

  [[nodiscard]] bool is_blocked() const {
    return tag.find_first_of("123456789") != std::string::npos;
  }
};

struct Record {
  bool is_first_era = false;  // 0.x, which names neither attributes nor most types
  bool has_attributes = false;
  std::string primitive, implementation, propagation;
  std::vector<Memory> memories, gradients;  // without those that are undefined
  // These three have no spaces, since wrapping may have taken them.
  std::string attributes, auxiliary, problem;
  std::string problem_as_logged;

  // Null if it has none.
  [[nodiscard]] const Memory* find(const std::string& name) const;
  // Older logs have "data" for a source and a destination that are alike. These throw Unreplayable.
  [[nodiscard]] const Memory& memory(const std::string& name) const;
  [[nodiscard]] std::size_t rank(const std::string& name) const;
};

using Notes = std::vector<std::string>;

// Whether two tags, spelled out, place every element alike. An axis of size 1 may stand anywhere.
[[nodiscard]] bool same_layout(std::string first, std::string second, const cases::Dims& dims);

// Takes the columns from the engine, or in 0.x the primitive, to the problem. Throws Unreplayable.
[[nodiscard]] Record parse_record(std::string_view columns);

// Cuts the text in front of each of the words, unless a character of `not_after` precedes it.
[[nodiscard]] std::vector<std::string> cut_before(const std::string& text, std::string_view words,
                                                  std::string_view not_after = {});

[[noreturn]] void refuse_as_damaged();

}  // namespace upgate::workloads::log
