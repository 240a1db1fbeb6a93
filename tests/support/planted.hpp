#pragma once
#include "benchmarks/support/planted_history.hpp"
#include "tests/support/debian.hpp"

namespace upgate::test {

// One history for all tests, so that its commits are built once:
//
//   main    start, with a wrong result ─ crash ─ unbuildable ─ refusal ─ fallback ─ sleep (v2.0)
//   rls-v1    └ backport, which fixes that (v1.0) ─ notes (v1.1)
struct PlantedReleases {
  // What a bisection of all four faults builds with, as JSON and TOML.
  static constexpr auto build_options =
      R"(["ONEDNN_BUILD_GRAPH=OFF", "DNNL_ENABLE_PRIMITIVE=BINARY;ELTWISE;LRN;REORDER;SHUFFLE"])";

  PlantedReleases() : history(shared_cache() / "planted history", debian("bookworm").tree) {
    const auto add = [&](const std::string& name, const std::string& faults) {
      commits[name] = history.commit(faults, name + " <b>@all</b>");
    };
    add("start", "unwritten");
    history.git({"checkout", "--quiet", "-b", "rls-v1"});
    add("backport", "");
    history.git({"tag", "v1.0"});
    add("notes", "");
    history.git({"tag", "v1.1"});
    history.git({"checkout", "--quiet", "main"});
    add("crash", "unwritten crash");
    add("unbuildable", "unbuildable");
    add("refusal", "unwritten crash refusal");
    add("fallback", "unwritten crash refusal fallback");
    add("sleep", "unwritten crash refusal fallback sleep");
    history.git({"tag", "v2.0"});
  }

  benchmarks::PlantedHistory history;
  std::map<std::string, std::string> commits;
};

}  // namespace upgate::test
