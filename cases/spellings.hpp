#pragma once
#include <map>
#include <optional>
#include <string>

#include "util/aliases.hpp"

// Rewrites the options of other releases of benchdnn to those that upgate's primitives ask for.
namespace upgate::cases {

// Values by the option's name, without "--".
using CaseOptions = std::map<std::string, std::string>;

// Also drops options that upgate lacks, if they have their default values. Throws InputError for
// any other value of such an option, and if two spellings of one option are both given.
void respell_options(const std::string& driver, CaseOptions& options);

// An eltwise algorithm, such as "eltwise_relu", and its parameters.
struct Curve {
  std::string name, alpha, beta;
};
// Gives a curve from before 3.0 the name and parameters that it has in 3.x.
[[nodiscard]] Curve modern_curve(Curve old);

// A line's options while the records of its primitive and of the attributes rewrite them.
struct Respelling {
  // Returns the new text of an attribute's entry, or nothing to drop the entry.
  using OfEntry = std::string (*)(const Respelling&, Strings parts);

  CaseOptions& options;
  bool has_weights = false;
  bool is_old = false;                // the line has a spelling that 3.0 dropped
  bool has_bare_zero_points = false;  // they came in the --attr of 1.x, which has no policies

  // Removes the option, and returns its value or nothing.
  std::string extract(const std::string& name);
  // Sets an option to the value of its older form, unless that is empty.
  void set(const std::string& name, const std::string& value, const std::string& old_name);
  void rewrite_entries(const std::string& name, OfEntry respell);
  // The curve as 3.x has it, if it was typed as an older release has it.
  [[nodiscard]] std::optional<Curve> renamed(const Curve& typed) const;
};

}  // namespace upgate::cases
