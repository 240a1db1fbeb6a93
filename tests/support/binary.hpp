#pragma once
#include <nlohmann/json.hpp>

#include "system/run.hpp"
#include "tests/support/debian.hpp"

namespace upgate::test {

using Arguments = std::vector<std::string>;

// Runs the built upgate in a folder of its own.
class Binary : public WithApt {
 protected:
  [[nodiscard]] system::Invocation command(Arguments arguments) const {
    arguments.insert(arguments.begin(), tests_folder().parent_path() / "upgate");
    return {.arguments = arguments, .environment = environment, .directory = folder.path()};
  }

  [[nodiscard]] system::Output upgate(const Arguments& arguments) const {
    return system::run(command(arguments));
  }

  // Keeps the output, and returns the JSON.
  nlohmann::json json_of(Arguments arguments) {
    fs::remove(folder / "out.json");
    arguments.insert(arguments.end(), {"--json", "out.json"});
    output = upgate(arguments);
    EXPECT_TRUE(fs::exists(folder / "out.json")) << output.err;
    return nlohmann::json::parse(std::ifstream(folder / "out.json"));
  }

  // Such as "new crash!", where "!" blocks. Findings that any two versions have are left out.
  static std::vector<std::string> findings(const nlohmann::json& report) {
    std::vector<std::string> found;
    for (const auto& finding : report["findings"]) {
      if (finding["case"].is_null() && (finding["kind"] == "api" || finding["kind"] == "size"))
        continue;
      found.push_back(finding.value("origin", "") + " " + finding.value("kind", "") +
                      (finding["blocking"] ? "!" : ""));
    }
    return found;
  }

  void use_an_empty_cache() { environment["UPGATE_CACHE"] = folder / "cache"; }

  TemporaryFolder folder;
  std::map<std::string, std::string> environment{{"UPGATE_CACHE", shared_cache()}};
  system::Output output;
};

}  // namespace upgate::test
