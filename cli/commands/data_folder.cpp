// `token` and `backup`. They work on a service's data folder, whether or not the service runs.
#include <fmt/chrono.h>

#include <algorithm>
#include <iostream>

#include "cli/commands/service.hpp"
#include "cli/config.hpp"
#include "cli/output.hpp"
#include "dashboards/terminal/table.hpp"
#include "dashboards/wording/figures.hpp"
#include "db/tokens.hpp"
#include "server/service.hpp"
#include "system/environment.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::cli {
namespace {

// A mistyped folder must not look like a service with nothing in it.
fs::path existing_database(const std::string& data) {
  auto file = server::database_in(data_folder(data));
  if (fs::exists(file)) return file;
  throw util::InputError("there is no {}. Give --data the folder that 'upgate serve' uses.",
                         file.string());
}

std::string day_of(db::Time time) {
  if (time == db::Time{}) return {};
  return fmt::format("{:%Y-%m-%d}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

}  // namespace

fs::path data_folder(const std::string& given) {
  if (!given.empty()) return fs::absolute(given);
  if (const auto shared = system::variable("XDG_DATA_HOME")) return fs::path(*shared) / "upgate";
  if (const auto home = system::variable("HOME")) return fs::path(*home) / ".local/share/upgate";
  throw util::InputError("there is no place for the data: give --data, or set HOME.");
}

int create_token(const DataArguments& arguments) {
  if (!util::is_word(arguments.name, "_-.@") || arguments.name.size() > 64)
    throw util::InputError("a token's name has up to 64 letters, digits, '-', '_', '.' and '@'.");
  const auto scopes = split_lists({util::lower(util::join(arguments.scopes, " "))});
  const auto is_valid = [](auto& scope) { return util::has(server::scope_names, scope); };
  if (scopes.empty() || !std::ranges::all_of(scopes, is_valid))
    throw util::InputError("--scope takes some of: {}.",
                           util::join(server::scope_names, ", ", std::identity()));
  const auto data = data_folder(arguments.data);
  db::Database database(server::make_data_folder(data));
  print(db::make_token(database, arguments.name, scopes) + '\n');
  std::cerr << fmt::format("It is shown only now. The service in {} now needs a token.\n",
                           data.string());
  return 0;
}

int list_tokens(const DataArguments& arguments) {
  db::Database database(existing_database(arguments.data));
  std::vector<dashboards::Row> rows{{"name", "scopes", "created", "revoked"}};
  for (const auto& [name, scopes, created, revoked] : db::list_tokens(database))
    rows.push_back({name, util::join(scopes, ","), day_of(created), day_of(revoked)});
  std::cout << (rows.size() > 1 ? dashboards::table(rows, "llll") : "No token has been made.\n");
  return 0;
}

int revoke_token(const DataArguments& arguments) {
  db::Database database(existing_database(arguments.data));
  db::revoke_token(database, arguments.name);
  std::cout << fmt::format("Revoked {}.\n", arguments.name);
  return 0;
}

int back_up(const DataArguments& arguments) {
  const auto file = existing_database(arguments.data);
  require_writable(arguments.name, "the backup");
  if (arguments.name == "-" || fs::weakly_canonical(fs::absolute(arguments.name))
                                   .string()
                                   .starts_with(fs::canonical(file).string()))
    throw util::InputError("name a file for the backup that is not the database's own.");
  db::Database(file).back_up(arguments.name);
  std::cout << fmt::format("Wrote {} ({}).\n", arguments.name,
                           dashboards::size_text(fs::file_size(arguments.name)));
  return 0;
}

}  // namespace upgate::cli
