#pragma once
#include "forge/github/client.hpp"

// Reads the secrets in the data folder, which no runner can see.
namespace upgate::server {

// The file's text, trimmed. Throws InputError, naming the `table` that needs it and the `remedy`.
[[nodiscard]] std::string secret_in(const fs::path& file, const char* table, const char* remedy);
// The same for a file in the data folder's github/.
[[nodiscard]] std::string github_secret(const fs::path& data, const std::string& name);
inline constexpr auto webhook_secret = "webhook-secret";

[[nodiscard]] forge::GitHubClient github_client(const fs::path& data, const core::GitHub& settings);

}  // namespace upgate::server
