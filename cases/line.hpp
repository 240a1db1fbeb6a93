#pragma once
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cases/problem.hpp"
#include "cases/spellings.hpp"

namespace upgate::cases {

// The words of a benchdnn-style line. A driver asks for its options one by one; what it asked for,
// in that order, makes the case's id. Everything here throws InputError.
class CaseLine {
 public:
  explicit CaseLine(std::string_view line);

  [[nodiscard]] const std::string& driver() const { return driver_; }
  [[nodiscard]] const std::string& descriptor() const { return descriptor_; }

  // The value as typed, or `usual`. It enters the id only through keep().
  std::string take(const std::string& option, const std::string& usual = "");
  void keep(const std::string& option, const std::string& value, const std::string& usual = "");

  // These take and keep. The first choice is the default.
  std::string choice(const std::string& option, std::string_view choices);
  float number(const std::string& option, float usual);
  int integer(const std::string& option, int usual, int highest);
  // One value stands for all `count`. A `count` of 0 takes as many as there are.
  std::vector<std::string> types(const std::string& option, std::size_t count,
                                 const std::string& usual = "f32");
  std::vector<std::string> tags(const std::string& option, std::size_t count,
                                const std::string& usual);
  std::string tag(const std::string& option, const std::string& usual);

  // Refuses options that the driver did not ask for, and returns the id.
  [[nodiscard]] std::string finish(const std::string& shortest_descriptor) const;

 private:
  void read_option(const std::string& word);
  std::vector<std::string> spread(const std::string& option, std::vector<std::string> values,
                                  std::size_t count, const std::string& usual);

  std::string driver_, descriptor_, kept_;
  CaseOptions options_;
  std::set<std::string> asked_;
};

}  // namespace upgate::cases
