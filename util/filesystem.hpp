#pragma once
#include <filesystem>

namespace upgate {
namespace fs = std::filesystem;
}
