#pragma once
#include <string>
#include <vector>

namespace upgate::runners {

// The result of one check of `upgate doctor`: one thing that upgate needs from the machine.
struct Diagnosis {
  std::string name;
  std::string needed_for;  // empty: every comparison
  bool works = false;
  std::string detail;  // what was found, or the fault and its remedy
};

// Checks each requirement by using it. This needs no network, and changes no item in the cache.
[[nodiscard]] std::vector<Diagnosis> diagnose();

}  // namespace upgate::runners
