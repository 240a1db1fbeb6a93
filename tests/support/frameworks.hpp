#pragma once
#include "system/run.hpp"
#include "tests/support/debian.hpp"
#include "util/text.hpp"

// Small frameworks around a real oneDNN.
namespace upgate::test {

// Builds application.cpp as `file`, beside copies of the suite's libraries.
inline void build_framework(const fs::path& file, const std::string& suite,
                            const Strings& flags = {}) {
  const auto tree = debian(suite).tree;
  fs::create_directories(file.parent_path());
  for (const auto* name : {"libdnnl.so.2", "libOpenCL.so.1"}) {
    if (const auto library = tree.library.parent_path() / name; fs::exists(library))
      fs::copy_file(library, file.parent_path() / name);
  }
  Strings compile{system::find_debian_tool("c++", "g++"),
                  fs::path(UPGATE_TESTS) / "support/application.cpp",
                  "-o",
                  file,
                  "-I" + tree.include.string(),
                  file.parent_path() / "libdnnl.so.2",
                  "-Wl,-rpath,$ORIGIN,--disable-new-dtags"};
  util::append(compile, flags);
  system::run_checked({compile});
}

// Writes a wheel of the package "frame" into `folder`. Its run() calls the suite's oneDNN, if a
// suite is named. `code` runs on import.
inline void build_wheel(const fs::path& folder, const std::string& version,
                        const std::string& suite, const std::string& code = "") {
  const TemporaryFolder tree;
  if (!suite.empty()) build_framework(tree / "frame/core.so", suite, {"-shared", "-fPIC"});
  put(tree / "frame/__init__.py",
      "import ctypes\nrun = ctypes.CDLL(__path__[0] + '/core.so').main\n" + code);
  const auto record = "frame-" + version + ".dist-info";
  put(tree / record / "METADATA", "Metadata-Version: 2.1\nName: frame\nVersion: " + version + "\n");
  put(tree / record / "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
  put(tree / record / "RECORD", "");
  fs::create_directories(folder);
  system::run_checked(
      {.arguments = {system::find_debian_tool("python3", "python3"), "-c",
                     "import glob, sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], 'w') as z:\n"
                     "  for f in glob.glob('*/*'): z.write(f)",
                     folder / ("frame-" + version + "-py3-none-any.whl")},
       .directory = tree.path()});
}

// The variables with which pip sees no wheels but those in the folder.
inline std::map<std::string, std::string> only_wheels_in(const fs::path& folder) {
  return {{"PIP_NO_INDEX", "1"},
          {"PIP_FIND_LINKS", "file://" + util::replace_all(folder, " ", "%20")}};
}

}  // namespace upgate::test
