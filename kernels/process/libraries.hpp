#pragma once
#include <string>
#include <vector>

// Asks the dynamic loader what this process has really loaded. `prefix` starts the names of
// oneDNN's functions: "dnnl_" or "mkldnn_". Each result is empty if there is no such library.
namespace upgate::kernels {

// The real path of the file in which the loader found oneDNN's functions.
std::string library_file(const std::string& prefix);
std::string library_soname(const std::string& prefix);
// The exported C functions, without the prefix. oneDNN's "impl_" test hooks are left out.
std::vector<std::string> library_exports(const std::string& prefix);

// The version of glibc, and the file names of the C++ and threading libraries.
std::string runtime_files();

}  // namespace upgate::kernels
