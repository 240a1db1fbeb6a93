#pragma once
#include <filesystem>

#include "forge/github/client.hpp"

namespace upgate::server {

// The text of a file in the data folder, which no runner is shown. Throws InputError.
[[nodiscard]] std::string secret_in(const std::filesystem::path& file, const char* table,
                                    const char* remedy);
// The same for a file of its github/.
[[nodiscard]] std::string github_secret(const std::filesystem::path& data, const std::string& name);
inline constexpr auto webhook_secret = "webhook-secret";

[[nodiscard]] forge::GitHubClient github_client(const std::filesystem::path& data,
                                                const core::GitHub& settings);

}  // namespace upgate::server
