#pragma once
#include "server/http/message.hpp"

namespace upgate::server {

// A form that a page sent. The values of a repeated field are joined with commas.
struct Form {
  std::map<std::string, std::string> fields;
  std::string file_name, file;  // the one uploaded file; the name is empty if there is none

  // The field, trimmed; empty if it was not sent.
  [[nodiscard]] std::string text(const std::string& name) const;
};

// A multipart body is parsed only with `takes_files`. Throws HttpError.
[[nodiscard]] Form read_form(const Request& request, bool takes_files);

}  // namespace upgate::server
