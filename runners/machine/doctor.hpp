#pragma once
#include <string>
#include <vector>

namespace upgate::runners {

// What came of trying one thing that upgate needs of a machine.
struct Diagnosis {
  std::string name;
  std::string needed_for;  // empty: every comparison
  bool works = false;
  std::string detail;  // what was found, or the fault and its remedy
};

// Tries each for real. It uses no network, and leaves the cache's items as they are.
[[nodiscard]] std::vector<Diagnosis> diagnose();

}  // namespace upgate::runners
