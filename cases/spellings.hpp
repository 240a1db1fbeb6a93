#pragma once
#include <map>
#include <string>

// What other releases of benchdnn write, brought to the options that upgate's drivers ask for.
namespace upgate::cases {

// By name, without "--".
using CaseOptions = std::map<std::string, std::string>;

// Also drops options that upgate lacks where they are at their default. Throws InputError where
// they are not, and where two spellings say the same thing.
void respell_options(const std::string& driver, CaseOptions& options);

// An eltwise algorithm, such as "eltwise_relu", and its parameters.
struct Curve {
  std::string name, alpha, beta;
};
// One from before 3.0, by 3.x's name and parameters.
[[nodiscard]] Curve modern_curve(Curve old);

}  // namespace upgate::cases
