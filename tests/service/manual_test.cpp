// The manual's commands work, its examples of upgate.toml are valid, and its links lead somewhere.
#include <regex>

#include "core/config/config.hpp"
#include "tests/service/running.hpp"
#include "tests/support/git_repository.hpp"
#include "tests/support/logs.hpp"

namespace upgate::test {
namespace {

const fs::path checkout = fs::path(UPGATE_TESTS).parent_path();

std::vector<std::string> manual_pages() {
  std::vector<std::string> pages;
  for (const auto& folder : {checkout, checkout / "docs"}) {
    for (const auto& file : system::list_folder(folder)) {
      if (file.extension() == ".md") pages.push_back(file.lexically_relative(checkout));
    }
  }
  return pages;
}

struct Block {
  std::string language, text;
  bool is_run = false;
};

struct ManualPage {
  explicit ManualPage(const fs::path& file) {
    std::optional<Block> open;
    std::string before;
    for (const auto& line : util::split(system::read_file(file), '\n')) {
      if (!line.starts_with("```")) {
        (open ? open->text : prose) += line + '\n';
      } else if (open) {
        blocks.push_back(*open);
        open.reset();
      } else {
        open = {line.substr(3), "", !before.starts_with("<!-- not run: ")};
      }
      before = line;
    }
  }

  // As GitHub makes them.
  [[nodiscard]] std::vector<std::string> anchors() const {
    std::vector<std::string> found;
    for (auto line : util::split(util::lower(prose), '\n')) {
      if (!line.starts_with('#')) continue;
      std::erase_if(line, [](char letter) { return !util::is_word({&letter, 1}, " -_"); });
      found.push_back(util::join(util::words(line), "-"));
    }
    return found;
  }

  std::string prose;
  std::vector<Block> blocks;
};

std::vector<std::string> matches(const std::string& text, const char* pattern) {
  const std::regex wanted(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), wanted, 1), {}};
}

// With a budget of one second and the shortest search, any verdict will do. The tests are running
// already.
constexpr auto launcher = R"(#!/bin/sh
case $1 in
  test) ;;
  compare | calibrate | bisect | recommend | submit)
    case $* in
      calibrate* | *--workload* | *--case* | *--api* | *--repo*) ;;
      *) set -- "$@" --explore 0.1 ;;
    esac
    "$UPGATE" "$@" --budget 1
    case $? in 0 | 1 | 3) ;; *) exit 2 ;; esac ;;
  show)
    "$UPGATE" "$@"
    case $? in 0 | 1 | 3) ;; *) exit 2 ;; esac ;;
  *) exec "$UPGATE" "$@" ;;
esac
)";

class Manual : public Running, public testing::WithParamInterface<std::string> {
 protected:
  // What the manual supposes that its reader has.
  void furnish() {
    for (const auto* name : {"run", "bin/upgate"})
      fs::permissions(put(folder / name, launcher), fs::perms::owner_all);
    put(folder / "infer.py", "print('''" + std::string(small_log) + "''')");
    put(folder / "upgate.toml", "service.longest-budget = 1");
    put(folder / ".curlrc", "fail-with-body\nnoproxy = 127.0.0.1");
    fs::create_directory_symlink("data", folder / "upgate");
    GitRepository framework(folder / "framework");
    framework.change({{"suite", "suite: bookworm\n"}, {"upgate.toml", R"(
pin = [{ file = "suite", pattern = "suite: {}", spec = "debian:{}" }]
pull-requests.cases = ["--eltwise 64"])"}});
    framework.git({"update-ref", "refs/remotes/origin/main", "HEAD"});
    framework.branch("my-upgrade");
    framework.change({{"suite", "suite: trixie\n"}});
    environment.insert({{"UPGATE", command({}).arguments.front()},
                        {"PATH", (folder / "bin").string() + ":/usr/bin:/bin"},
                        {"HOME", folder.path()},
                        {"XDG_DATA_HOME", folder.path()}});
  }

  void type(const std::string& line) {
    if (line == "./run serve") return serve({});
    if (util::contains(line, "installs prune")) use_an_empty_cache();
    // Never at the usual port, where the reader's own service may be.
    const std::string usual = "http://127.0.0.1:8750";
    ASSERT_TRUE(server || !util::contains(line, usual));
    auto shell = command({});
    shell.arguments = {"/bin/bash", "-eo", "pipefail", "-c",
                       util::replace_all(line, usual, api.url)};
    output = system::run(shell);
    EXPECT_TRUE(output.exit.ok()) << output.out << output.err;
  }

  void check_flags(const std::string& line) const {
    const auto unquoted = std::regex_replace(line, std::regex("'[^']*'"), "X");
    for (const auto& arguments : matches(unquoted, R"((?:\./run|upgate) ([a-z][^#|&]*))")) {
      std::string typed;
      for (const auto& word : util::words(arguments)) {
        if (word == "--") break;
        if (word == "package" || word == "upgate") continue;
        if (typed.empty() || word.starts_with("--")) {
          EXPECT_THAT(util::words(upgate({"complete", ("--words=" + typed).append(word)}).out),
                      testing::Contains(word));
        }
        typed += word + '\n';
      }
    }
  }

  ManualPage page{checkout / GetParam()};
};

TEST_P(Manual, ItsCommandsWork) {
  if (util::contains(GetParam(), "targets") && !lack_of(emulation).empty())
    GTEST_SKIP() << lack_of(emulation);
  furnish();
  EXPECT_THAT(matches(page.prose, R"(\n {4,}((?:\./run|upgate|curl) .*))"), IsEmpty())
      << "commands belong in an sh block";
  for (const auto& block : page.blocks) {
    if (block.language != "sh") continue;
    for (const auto& line :
         util::split(util::trim(util::replace_all(block.text, "\\\n", "")), '\n')) {
      SCOPED_TRACE(line);
      block.is_run ? type(line) : check_flags(line);
    }
  }
}

TEST_P(Manual, ItsSettingsAreValidAndItsLinksLeadSomewhere) {
  for (const auto& block : page.blocks) {
    if (block.language != "toml") continue;
    EXPECT_EQ(error_of([&] { return core::parse_config(block.text, "upgate.toml"); }), "");
  }
  const auto own = checkout / GetParam();
  for (const auto& link : matches(page.prose, R"(\]\(([^):]+)\))")) {
    const auto parts = util::split(link, '#');
    const auto file = parts[0].empty() ? own : own.parent_path() / parts[0];
    ASSERT_TRUE(fs::exists(file)) << link;
    if (parts.size() == 1) continue;
    EXPECT_THAT(ManualPage(file).anchors(), testing::Contains(parts[1])) << link;
  }
  for (const auto& source : matches(page.prose, R"(`([a-z]+/[a-z_0-9/]+\.[ch]pp)`)"))
    EXPECT_TRUE(fs::exists(checkout / source)) << source;
}

INSTANTIATE_TEST_SUITE_P(, Manual, testing::ValuesIn(manual_pages()), [](const auto& page) {
  return util::replace_all(fs::path(page.param).stem(), "-", "_");
});

}  // namespace
}  // namespace upgate::test
