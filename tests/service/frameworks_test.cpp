// Frameworks' wheels in the service.
#include "tests/support/frameworks.hpp"

#include "installs/pip.hpp"
#include "tests/service/running.hpp"

namespace upgate::test {
namespace {

TEST_F(Running, AWheelRunsOnlyIfAllowedAndOnlyTheOperatorsCommandsInTheSandbox) {
  if (const auto why = error_of(installs::check_python); !why.empty()) GTEST_SKIP() << why;
  use_an_empty_cache();
  environment.merge(only_wheels_in(folder / "wheels"));
  environment["SECRET"] = "1";
  build_wheel(folder / "wheels", "1", "bullseye", "import os\nassert 'SECRET' not in os.environ");
  put(folder / "model/infer.py",
      "import frame, sys\nframe.run()\nopen(sys.argv[1], 'w').write('0.5')\n");
  put(folder / "upgate.toml", R"(service.allow-sources = ["pypi:frame==*"]
[[workload]]
name = "infer"
directory = "model"
command = ["python", "infer.py", "{work}/out"]
output = "{work}/out"
)");
  serve({});
  json job{{"baseline", "pypi:frame==1"},
           {"candidate", "pypi:frame==1"},
           {"workloads", {"infer"}},
           {"timing", false}};
  for (const auto& [change, status] : {std::pair{json{{"candidate", "pypi:other==1"}}, 403},
                                       {json{{"candidate", "env:/usr"}}, 403},
                                       {json{{"workloads", {"bert"}}}, 400}}) {
    auto refused = job;
    refused.update(change);
    EXPECT_EQ(api.call("POST", "comparisons", refused.dump()).status, status) << change;
  }
  const auto done = api.call("GET", api.submit(job) + "?wait=300").body;
  ASSERT_EQ(done["verdict"], "pass") << done;
  EXPECT_EQ(done["reports"][0]["candidate"]["version"], "2.0.0");
  EXPECT_EQ(done["reports"][0]["workloads"][0]["command"]["output"]["values"], 1);
}

}  // namespace
}  // namespace upgate::test
