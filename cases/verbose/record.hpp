#pragma once
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cases/problem.hpp"
#include "cases/spellings.hpp"
#include "util/error.hpp"

// One execution line of a verbose log, in one form for all releases. Whatever here finds the line
// damaged or incomplete throws Unreplayable.
namespace upgate::cases::verbose {

// upgate does not replay the call. The message says why, and holds no shapes.
struct Unreplayable : util::Error {
  using Error::Error;
};

inline constexpr auto damaged_line = "the line is damaged";
inline constexpr auto lacks_sizes = "the log does not give all its sizes";
[[noreturn]] inline void refuse_as_damaged() { throw Unreplayable(damaged_line); }

struct Memory {
  std::string name;  // "src", "wei", "bia", "dst", "data", "src_iter", ...
  std::string type;
  std::string tag;           // empty if the layout is opaque
  std::string strides;       // empty if the tensor is dense
  std::string mask;          // of a matmul's bias
  bool is_gradient = false;  // of the tensor with that name
  bool has_offset = false;   // the tensor is a view into a larger one
  bool is_any = false;       // the library chose the layout
  bool marks_any = false;    // the log can show `is_any`, as it does from 3.2 on
  bool has_extra = false;    // the tensor holds compensation behind its values

  [[nodiscard]] bool is_blocked() const {
    return tag.find_first_of("123456789") != std::string::npos;
  }
  // The tag, as the value of an option. An opaque layout is refused.
  [[nodiscard]] std::string layout() const;
  // The same, but "abx" for the plain order, which is the default of many options.
  [[nodiscard]] std::string short_layout() const;
  [[nodiscard]] std::string layout_or_any() const { return is_any ? "any" : layout(); }
};

struct Record {
  bool is_first_era = false;  // from 0.x, which logs neither attributes nor most types
  bool has_attributes = false;
  std::string primitive, implementation, propagation;
  std::vector<Memory> memories, gradients;  // without those that are undefined
  // Spaces are removed from these three, since the wrapping of a line may have lost some.
  std::string attributes, auxiliary, problem;
  // The words of the problem. Before 2.3, the destination's shape is a second word.
  Strings shapes;

  // Null if there is no such memory.
  [[nodiscard]] const Memory* find(const std::string& name) const;
  // Falls back on "data", which older logs have for a source and a destination that are alike.
  [[nodiscard]] const Memory& memory(const std::string& name) const;
  [[nodiscard]] std::size_t rank(const std::string& name) const;

  // The problem in one of benchdnn's notations, such as "2x3x5" or "ic3ih5mb2".
  [[nodiscard]] std::string dims() const;
  [[nodiscard]] std::string descriptor() const;
};

// Takes the columns from the engine (in 0.x, from the primitive) up to the problem.
[[nodiscard]] Record parse_record(std::string_view columns);

// "mb2ic3ih5" → {mb: 2, ic: 3, ih: 5}, and back.
[[nodiscard]] std::map<std::string, std::string> sizes_of(const std::string& problem);
[[nodiscard]] std::string problem_of(const std::map<std::string, std::string>& sizes);

// Gives a logged eltwise algorithm the name and parameters that it has in 3.x.
[[nodiscard]] Curve logged_curve(Curve logged);

// Whether two tags without an x place every element alike. An axis of size 1 may stand anywhere.
[[nodiscard]] bool same_layout(std::string first, std::string second, const Dims& dims);

// Whether the memory has the strides that its tag implies, on every axis whose size is over 1.
[[nodiscard]] bool has_no_gaps(const Memory& memory, const Dims& dims);

// Cuts the text in front of each of the words, unless a character of `not_after` precedes the word.
[[nodiscard]] Strings cut_before(const std::string& text, std::string_view words,
                                 std::string_view not_after = {});

}  // namespace upgate::cases::verbose
