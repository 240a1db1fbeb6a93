#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "installs/tree.hpp"

namespace upgate::benchmarks {

// A git repository whose every commit installs a real oneDNN, wrapped by planted_faults.hpp. The
// same calls give the same commits, so that their builds can come from the cache.
class PlantedHistory {
 public:
  // A case that shows each fault.
  static constexpr auto crash = "--eltwise 64", slowdown = "--matmul 128x256:256x256",
                        refusal = "--shuffle 1x4x2", unwritten = "--lrn mb1ic8ih2",
                        fallback = "--binary 8x16:8x16";

  PlantedHistory(std::filesystem::path folder, const installs::Tree& real);

  // `faults` lists any of the names above, "unbuildable", and "sleep", which slows the `fallback`
  // case further. Returns the commit.
  std::string commit(const std::string& faults, const std::string& subject);
  std::string git(std::vector<std::string> arguments) const;
  [[nodiscard]] std::string spec(const std::string& ref) const;

 private:
  std::filesystem::path folder_;
  int commits_ = 0;
};

}  // namespace upgate::benchmarks
