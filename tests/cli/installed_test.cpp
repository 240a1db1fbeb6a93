#include "system/files.hpp"
#include "tests/support/binary.hpp"
#include "tests/support/needs.hpp"
#include "util/text.hpp"

namespace upgate::test {
namespace {

class Installed : public Binary {
 protected:
  void SetUp() override {
    Binary::SetUp();
    system::run_checked({{system::find_debian_tool("cmake", "cmake"), "--install",
                          tests_folder().parent_path(), "--prefix", prefix}});
  }

  [[nodiscard]] system::Output run_installed(const Arguments& arguments) const {
    auto line = command(arguments);
    line.arguments.front() = prefix / "bin/upgate";
    return system::run(line);
  }

  fs::path prefix = folder / "prefix";
};

TEST_F(Installed, ItComparesWithTheCheckoutOutOfSight) {
  if (const auto why = lack_of(); !why.empty()) GTEST_SKIP() << why;
  auto line = command({"compare", "debian:bookworm", "debian:trixie", "--workload=bert",
                       "--no-timing", "--html=report.html"});
  line.arguments.front() = prefix / "bin/upgate";
  line.arguments.insert(line.arguments.begin(), {"/usr/bin/bwrap", "--dev-bind", "/", "/",
                                                 "--tmpfs", fs::path(UPGATE_TESTS).parent_path()});
  output = system::run(line);
  EXPECT_EQ(output.exit.code, 0) << output.err;
  EXPECT_THAT(system::read_file(folder / "report.html"), HasSubstr("3.7.2"));
}

TEST_F(Installed, TheManPageHasEachCommandAndItsFlags) {
  const auto page = system::run_checked(
      {{system::find_debian_tool("gzip", "gzip"), "-dc", prefix / "share/man/man1/upgate.1.gz"}});
  EXPECT_THAT(page,
              AllOf(HasSubstr("upgate compare BASELINE CANDIDATE"),
                    HasSubstr("upgate bisect SPEC..."), HasSubstr("upgate token create NAME"),
                    HasSubstr("\\-\\-budget\\fR \\fI\\&SECONDS"), Not(HasSubstr("upgate job"))));
}

TEST_F(Installed, BashCompletesCommandsFlagsAndValues) {
  const std::string library = "/usr/share/bash-completion/bash_completion";
  if (!fs::exists(library)) GTEST_SKIP() << "bash-completion is not installed";
  const auto completed = [&](const std::string& typed) {
    return util::words(system::run_checked({{"/bin/bash", "-c", R"(
      source "$0"; source "$1/share/bash-completion/completions/upgate"; PATH=$1/bin:$PATH
      COMP_LINE="upgate $2" COMP_POINT=${#COMP_LINE} COMP_WORDS=(upgate ${2//:/ : })
      [[ $2 != *' ' ]] || COMP_WORDS+=('')
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _upgate; echo "${COMPREPLY[@]}")",
                                             library, prefix, typed}}));
  };
  EXPECT_THAT(completed("com"), ElementsAre("compare"));
  EXPECT_THAT(completed("token "), ElementsAre("create", "list", "revoke"));
  EXPECT_THAT(completed("compare debian:tr"), ElementsAre("trixie"));
  EXPECT_THAT(completed("compare a b --no"), ElementsAre("--no-timing"));
  EXPECT_THAT(completed("submit --wait --target n"), ElementsAre("native"));
  EXPECT_THAT(completed("compare --json "), IsEmpty());
}

TEST_F(Installed, DoctorGivesTheRemedyForEachThingThatIsMissing) {
  use_an_empty_cache();
  const auto checks = [&] {
    output = run_installed({"doctor", "--json=-"});
    const auto found = nlohmann::json::parse(output.out);
    std::map<std::string, std::string> faults;
    for (const auto& check : found.at("checks")) {
      if (!check.at("ok")) faults[check.at("name")] = check.at("detail");
    }
    return faults;
  };
  auto faults = checks();
  EXPECT_EQ(output.exit.code, 0) << output.err;
  EXPECT_EQ(faults.contains("sandbox"), !lack_of().empty());
  if (lack_of(emulation).empty()) {
    EXPECT_FALSE(faults.contains("emulator"));
  }

  environment["PATH"] = folder.path();
  environment["UPGATE_CACHE"] = put(folder / "file", "");
  environment["UPGATE_LOCK"] = folder / "none/lock";
  faults = checks();
  EXPECT_EQ(output.exit.code, 1);
  for (const auto& [name, remedy] : {std::pair{"cache", "Set UPGATE_CACHE"},
                                     {"lock", "Set UPGATE_LOCK"},
                                     {"compiler", "apt-get install g++"},
                                     {"sandbox", "apt-get install bubblewrap"},
                                     {"emulator", "apt-get install"},
                                     {"git", "apt-get install git"},
                                     {"apt", "use conda:"},
                                     {"micromamba", "Install micromamba"}})
    EXPECT_THAT(faults[name], HasSubstr(remedy));
}

TEST(Run, WithoutAptItSaysWhatToInstall) {
  const TemporaryFolder programs;
  for (const auto* name : {"bash", "cat", "dirname", "grep", "readlink"})
    fs::create_symlink(system::find_tool(name, ""), programs / name);
  const auto refused = system::run({.arguments = {fs::path(UPGATE_TESTS) / "../run", "doctor"},
                                    .environment = {{"PATH", programs.path()}}});
  EXPECT_EQ(refused.exit.code, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("missing: c++ cmake ninja"), HasSubstr("SQLiteCpp")));
}

}  // namespace
}  // namespace upgate::test
