#include "db/database.hpp"

#include <SQLiteCpp/Backup.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include <system_error>

#include "db/transaction.hpp"
#include "util/embedded.hpp"
#include "util/error.hpp"

namespace upgate::db {

// A database's version is the number of migrations it has had. A released one is never edited.
util::EmbeddedFiles migrations();

namespace {

constexpr int application_id = 0x75706774;  // "upgt"

std::size_t version_of(SQLite::Database& sqlite) {
  return sqlite.execAndGet("PRAGMA user_version").getUInt();
}

void check_version(const fs::path& file) {
  // A read-only connection could not roll back the journal of a start that was killed.
  SQLite::Database sqlite(file.string(), SQLite::OPEN_READWRITE, 30'000);
  // Otherwise closing would merge the write-ahead log into a file that must stay untouched.
  sqlite3_db_config(sqlite.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  if (sqlite.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0) return;
  if (sqlite.execAndGet("PRAGMA application_id").getInt() != application_id)
    throw util::InputError("{} is not upgate's database. Give --data another folder.",
                           file.string());
  if (const auto version = version_of(sqlite); version > migrations().size())
    throw util::InputError(
        "{} has version {}, and this upgate knows up to {}. It was left as it is. Run "
        "the newer upgate, or restore a backup from before it.",
        file.string(), version, migrations().size());
}

// SQLite gives its write-ahead log and index the same permissions as this file.
void create_private(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
  close(descriptor);
}

}  // namespace

bool is_disk_failure(const std::exception& error) {
  // SQLite reports an exceeded quota, or a log index that cannot grow, as an I/O error.
  if (const auto* failure = dynamic_cast<const SQLite::Exception*>(&error))
    return failure->getErrorCode() == SQLITE_FULL || failure->getErrorCode() == SQLITE_IOERR;
  const auto* failure = dynamic_cast<const std::system_error*>(&error);
  return failure != nullptr &&
         (failure->code() == std::errc::no_space_on_device ||
          failure->code() == std::error_condition(EDQUOT, std::generic_category()));
}

Database::Database(const fs::path& file) : file_(fs::absolute(file)) {
  if (!fs::exists(file_)) create_private(file_);
  try {
    check_version(file_);
    Transaction transaction(*this, Transaction::writing);
    auto& sqlite = transaction.sqlite();
    for (auto version = version_of(sqlite); version < migrations().size(); ++version) {
      sqlite.exec(std::string(migrations()[version].text));
      sqlite.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                              application_id, version + 1));
    }
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    throw util::InputError("cannot open the database {}: {}. {}", file_.string(), error.what(),
                           is_disk_failure(error) ? "Check that its disk has room."
                                                  : "Check --data and its permissions.");
  }
}

Database::~Database() = default;

void Database::back_up(const fs::path& copy) {
  const auto partial = fs::absolute(copy) += ".partial";
  fs::remove(partial);
  create_private(partial);
  try {
    Transaction snapshot(*this, Transaction::reading);
    SQLite::Database target(partial.string(), SQLite::OPEN_READWRITE);
    if (SQLite::Backup(target, snapshot.sqlite()).executeStep() != SQLITE_DONE)
      throw SQLite::Exception("the database is locked");
  } catch (const SQLite::Exception& error) {
    fs::remove(partial);
    throw util::Error("cannot write {}: {}.", copy.string(), error.what());
  }
  fs::rename(partial, copy);
}

}  // namespace upgate::db
