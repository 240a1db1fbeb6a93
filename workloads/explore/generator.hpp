#pragma once
#include <memory>

#include "cases/case.hpp"
#include "workloads/explore/levels.hpp"

// Draws the cases of `explore` from the ranges of the primitives.
namespace upgate::workloads {

// Most of a case is ordinary. A few of its features are chosen to make pairs and triples that no
// case has had. It starts from the plainest case, or from one that gave rarely seen code.
//
// The same seed, and the same calls in the same order, give the same cases. No case comes twice.
// Memory does not grow with the number of cases. Not thread-safe.
class Generator {
 public:
  // A case as the generator remembers it.
  struct Draw {
    std::size_t primitive = 0;
    std::vector<std::int64_t> values;  // one for each feature
  };
  // What the two versions made of a case.
  struct Feedback {
    bool has_run = false;       // at least one created it
    std::size_t code = 0;       // a digest of their implementations and generated kernels
    bool differs = false;       // between the two
    bool is_reference = false;  // on both
  };

  explicit Generator(std::uint32_t seed);
  ~Generator();
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;

  [[nodiscard]] std::pair<Draw, cases::Case> next();
  void learn(const Draw& draw, const Feedback& feedback);

 private:
  class Space;

  Dice dice_;
  std::vector<std::unique_ptr<Space>> spaces_;
  std::vector<double> shares_;
  std::vector<bool> seen_;  // by a digest of the case's id
};

}  // namespace upgate::workloads
