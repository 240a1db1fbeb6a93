#pragma once
#include "system/git.hpp"
#include "system/run.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {

using Files = std::map<std::string, std::string>;

class GitRepository {
 public:
  explicit GitRepository(fs::path folder) : folder_(std::move(folder)) {
    fs::create_directories(folder_);
    git({"init", "--quiet", "--initial-branch=main"});
  }

  // Returns the commit. A file without text is removed.
  std::string change(const Files& files, const std::string& subject = "change") {
    for (const auto& [path, text] : files) {
      if (text.empty()) {
        fs::remove(folder_ / path);
      } else {
        put(folder_ / path, text);
      }
    }
    git({"add", "--all"});
    git({"commit", "--quiet", "--allow-empty", "--message=" + subject,
         "--date=@" + std::to_string(1'700'000'000 + ++commits_)});
    return git({"rev-parse", "HEAD"});
  }

  // Commits a submodule that is not checked out, as the only one.
  std::string link(const std::string& path, const std::string& url, const std::string& commit) {
    fs::create_directories(folder_ / path);
    git({"update-index", "--add", "--cacheinfo", "160000," + commit + "," + path});
    return change({{".gitmodules",
                    "[submodule \"" + path + "\"]\n\tpath = " + path + "\n\turl = " + url + "\n"}});
  }

  std::string release(const std::string& tag, const Files& files = {}) {
    auto commit = change(files, "work for " + tag);
    git({"tag", "--annotate", "--message=" + tag, tag});
    return commit;
  }

  void branch(const std::string& name, const std::string& from = "HEAD") {
    git({"checkout", "--quiet", "-B", name, from});
  }

  std::string git(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"-c", "user.name=test", "-c", "user.email=test@example.org", "-c",
                      "commit.gpgsign=false", "-c", "tag.gpgsign=false"});
    return system::run_checked(system::git(folder_, arguments));
  }

  [[nodiscard]] const fs::path& folder() const { return folder_; }

 private:
  fs::path folder_;
  int commits_ = 0;
};

// While it lives, git finds in a folder what it would fetch from github.com, also in child
// processes.
class WithoutNetwork {
 public:
  explicit WithoutNetwork(const fs::path& root) {
    const auto file = put(root / "gitconfig",
                          "[url \"" + root.string() + "/\"]\ninsteadOf = https://github.com/\n");
    setenv("GIT_CONFIG_GLOBAL", file.c_str(), 1);
  }
  WithoutNetwork(const WithoutNetwork&) = delete;
  WithoutNetwork& operator=(const WithoutNetwork&) = delete;
  ~WithoutNetwork() { unsetenv("GIT_CONFIG_GLOBAL"); }
};

inline constexpr auto upstream_path = "uxlfoundation/oneDNN.git";

inline std::string cmake_pin(const std::string& ref) { return "set(DNNL_TAG " + ref + ")\n"; }

// `more` are further arguments, each with its comma.
inline std::string bazel_pin(const std::string& name, const std::string& ref,
                             const std::string& more = "",
                             const std::string& project = "oneapi-src/oneDNN") {
  return "tf_http_archive(\n  name = \"" + name + "\",\n  " + more +
         "\n  urls = tf_mirror_urls(\"https://github.com/" + project + "/archive/refs/tags/" + ref +
         ".tar.gz\"),\n)\n";
}

// A repository that builds and installs as oneDNN does, in a second. Its library holds the text of
// version.cpp and of the option FLAVOUR. While a file named "hold" is in its source folder, its
// build stops after that first file.
class TinyRepository : public GitRepository {
 public:
  explicit TinyRepository(const fs::path& at) : GitRepository(at) {
    put(at / "CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.20)
project(tiny CXX)
add_library(first OBJECT version.cpp)
target_compile_options(first PRIVATE -fPIC "-DFLAVOUR=\"flavour-${FLAVOUR}\"")
add_custom_target(gate sh ${PROJECT_SOURCE_DIR}/gate.sh DEPENDS first)
add_library(dnnl ${DNNL_LIBRARY_TYPE} $<TARGET_OBJECTS:first>)
add_dependencies(dnnl gate)
install(TARGETS dnnl)
install(FILES dnnl.h DESTINATION include)
)");
    put(at / "gate.sh", "touch /build/at-gate; while [ -e /source/hold ]; do sleep 0.05; done\n");
    put(at / "dnnl.h", "");
    commit(source("first"));
    git({"tag", "--annotate", "--message=v1", "v1"});
  }

  static std::string source(const std::string& version) {
    return "const char* version = \"version-" + version + "\";\nconst char* flavour = FLAVOUR;\n";
  }

  // Returns the commit.
  std::string commit(const std::string& version_cpp) {
    return change({{"version.cpp", version_cpp}});
  }

  [[nodiscard]] std::string spec(const std::string& ref) const {
    return "git:" + folder().string() + "#" + ref;
  }
};

}  // namespace upgate::test
