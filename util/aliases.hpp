#pragma once
#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

// Short names for what every room uses.
namespace upgate {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Strings = std::vector<std::string>;

}  // namespace upgate
