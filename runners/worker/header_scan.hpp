#pragma once
#include <string>

// Finds the functions and enumerators in an install's headers.
namespace upgate::runners {

// Turns oneDNN's headers, preprocessed with their macros kept, into the worker's install_names.hpp.
// `includes` are the lines that include them, and `library` is "dnnl" or "mkldnn".
[[nodiscard]] std::string names_header(const std::string& declarations, const std::string& includes,
                                       const std::string& library);

}  // namespace upgate::runners
