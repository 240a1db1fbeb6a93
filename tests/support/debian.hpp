#pragma once
#include "installs/sources.hpp"
#include "system/environment.hpp"
#include "system/files.hpp"
#include "tests/support/common.hpp"

namespace upgate::test {

// Real packages are downloaded once, into a cache beside the user's own.
inline fs::path shared_cache() {
  return system::variable("UPGATE_TEST_CACHE")
      .value_or(installs::Cache::default_root().string() + "-tests");
}

inline installs::Install debian(const std::string& suite) {
  util::Progress quiet;
  return installs::from_debian(core::parse_spec("debian:" + suite), installs::Cache(shared_cache()),
                               quiet);
}

// A prefix with the real library, and with the text added to a copy of its header.
inline void copy_tree(const installs::Tree& real, const fs::path& prefix,
                      const std::string& header_text) {
  fs::remove_all(prefix);
  fs::create_directories(prefix);
  fs::copy(real.include, prefix / "include", fs::copy_options::recursive);
  fs::create_directory_symlink(real.library.parent_path(), prefix / "lib");
  std::ofstream(prefix / "include/dnnl.h", std::ios::app) << header_text;
}

#ifdef UPGATE_TESTS
// The spec of tests/support/faulty.hpp. All tests share it, so that its worker is compiled once.
inline std::string faulty() {
  const auto prefix = shared_cache() / "prefixes/faulty: one";
  copy_tree(debian("trixie").tree, prefix, system::read_file(UPGATE_TESTS "/support/faulty.hpp"));
  return "prefix:" + prefix.string();
}
#endif

// For tests that need Debian's oneDNN.
class WithApt : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists("/usr/bin/apt-get")) GTEST_SKIP() << "this system has no apt";
  }
};

}  // namespace upgate::test
