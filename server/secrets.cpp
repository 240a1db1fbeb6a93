#include "server/secrets.hpp"

#include "db/database.hpp"
#include "system/files.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::server {

std::string secret_in(const fs::path& file, const char* table, const char* remedy) {
  std::string cause = "it is empty";
  try {
    auto text = util::trim(util::replace_all(system::read_file(file), "\xEF\xBB\xBF", ""));
    if (util::printable(util::replace_all(text, "\r", "")) != util::replace_all(text, "\r", "")) {
      cause = "it is not plain text in UTF-8";
    } else if (!text.empty()) {
      return text;
    }
  } catch (const std::system_error& error) {
    cause = error.code().message();
  }
  throw util::InputError("{} needs {}: {}. {}", table, file.string(), cause, remedy);
}

std::string github_secret(const fs::path& data, const std::string& name) {
  return secret_in(data / "github" / name, "[github]",
                   name == webhook_secret
                       ? "Make it with 'openssl rand -hex 32', and give GitHub the same text."
                   : name == "token" ? "Put a token there, or set app-id for a GitHub App."
                                     : "Put the App's private key there.");
}

forge::GitHubClient github_client(const fs::path& data, const core::GitHub& settings) {
  return {
      settings,
      std::bind_front(github_secret, data, settings.app_id.empty() ? "token" : "private-key.pem"),
      db::now};
}

}  // namespace upgate::server
