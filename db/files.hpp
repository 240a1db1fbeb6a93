#pragma once
#include <optional>

#include "db/records.hpp"

// Each job's reports, traces and logs, and the workloads that were uploaded.
namespace upgate::db {

struct File {
  std::string name;
  bool is_report = false;  // reports are kept for ever
  std::int64_t size = 0;   // unpacked
};

// Replaces any file of that name. Throws Conflict unless the job is open under this lease, or if
// the job has too many files. A private report makes the job private.
void put_file(Database& database, Id job, const std::string& lease, const std::string& name,
              std::string_view gzip);
[[nodiscard]] std::vector<File> files_of(Database& database, Id job);
[[nodiscard]] std::optional<std::string> gzip_of(Database& database, Id job, std::string_view name);
// Removes a small batch of the traces and logs that are older than `before`, so that no writer
// waits long. Returns how many.
int drop_traces(Database& database, Time before);

struct Upload {
  std::string id;
  bool is_private = false;
  std::string saved;
};

// An id is derived from the contents, so storing an upload again changes nothing.
void put_upload(Database& database, const Upload& upload);
[[nodiscard]] std::optional<Upload> find_upload(Database& database, const std::string& id);

// Returns whether the upload existed. Throws Conflict while an open comparison or search uses it.
bool delete_upload(Database& database, const std::string& id);
// Whether any comparison or search, open or not, uses the upload.
[[nodiscard]] bool is_upload_used(Database& database, const std::string& id);

struct ListedUpload {
  Id row_id = 0;
  std::string id;
  bool is_private = false;
  Time created;
};
// Newest first, with a `row_id` below `before`.
[[nodiscard]] std::vector<ListedUpload> list_uploads(Database& database, Id before, int limit);

// Returns the attachment's id, which is derived from its contents.
[[nodiscard]] std::string put_attachment(Database& database, const std::string& text);
[[nodiscard]] std::string attachment_text(Database& database, const std::string& id);

}  // namespace upgate::db
