#include "db/files.hpp"

#include "core/protocol/job.hpp"
#include "db/transaction.hpp"
#include "util/digest.hpp"
#include "util/gzip.hpp"

namespace upgate::db {
namespace {

const std::string select_users =
    "SELECT id FROM comparisons WHERE ? IN (SELECT value FROM json_each(submission, "
    "'$.workloads'))";

}  // namespace

void put_file(Database& database, Id job, const std::string& lease, const std::string& name,
              std::string_view gzip) {
  namespace names = core::job_files;
  constexpr int most_files = 512;
  const bool is_private = name == names::private_report || name == names::private_text;
  Transaction transaction(database, Transaction::writing);
  if (transaction.run("UPDATE jobs SET is_private = is_private OR ? "
                      "WHERE id = ? AND lease = ? AND lease != '' AND finished = 0",
                      is_private, job, lease) == 0)
    throw Conflict("the job is not open under this lease.");
  transaction.run("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", job, name,
                  is_private || name == names::report || name == names::text,
                  util::size_unpacked(gzip), now(), Blob{gzip});
  if (transaction.first<std::int64_t>("SELECT count(*) FROM files WHERE job = ?", job) > most_files)
    throw Conflict("a job has at most {} files.", most_files);
  transaction.commit();
}

std::vector<File> files_of(Database& database, Id job) {
  return read(database).all<File>(
      "SELECT name, is_report, size FROM files WHERE job = ? ORDER BY name", job);
}

std::optional<std::string> gzip_of(Database& database, Id job, std::string_view name) {
  return read(database).first<std::string>("SELECT gzip FROM files WHERE job = ? AND name = ?", job,
                                           std::string(name));
}

int drop_traces(Database& database, Time before) {
  return write(database,
               "DELETE FROM files WHERE rowid IN "
               "(SELECT rowid FROM files WHERE NOT is_report AND created < ? LIMIT 32)",
               before);
}

void put_upload(Database& database, const Upload& upload) {
  write(database, "INSERT OR IGNORE INTO uploads VALUES (?, ?, ?, ?)", upload.id, upload.is_private,
        now(), upload.saved);
}

std::optional<Upload> find_upload(Database& database, const std::string& id) {
  return read(database).first<Upload>("SELECT id, is_private, saved FROM uploads WHERE id = ?", id);
}

bool delete_upload(Database& database, const std::string& id) {
  Transaction transaction(database, Transaction::writing);
  if (const auto user =
          transaction.first<std::int64_t>(select_users + " AND finished = 0 LIMIT 1", id))
    throw Conflict("comparison or search {} still needs this workload. Wait for it, or cancel it.",
                   *user);
  const int deleted = transaction.run("DELETE FROM uploads WHERE id = ?", id);
  transaction.commit();
  return deleted > 0;
}

bool is_upload_used(Database& database, const std::string& id) {
  return read(database).first<std::int64_t>(select_users + " LIMIT 1", id).has_value();
}

std::vector<ListedUpload> list_uploads(Database& database, Id before, int limit) {
  return read(database).all<ListedUpload>(
      "SELECT rowid, id, is_private, created FROM uploads WHERE rowid < ? "
      "ORDER BY rowid DESC LIMIT ?",
      before, limit);
}

std::string put_attachment(Database& database, const std::string& text) {
  auto id = "attachment-" + util::sha256(text);
  write(database, "INSERT OR IGNORE INTO attachments VALUES (?, ?)", id, Blob{util::gzip(text)});
  return id;
}

std::string attachment_text(Database& database, const std::string& id) {
  return util::gunzip(read(database)
                          .first<std::string>("SELECT gzip FROM attachments WHERE id = ?", id)
                          .value_or(""));
}

}  // namespace upgate::db
